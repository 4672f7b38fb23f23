"""The variables that a scheduled job needs to reach a model: proxies, certificates and a local server's address."""

import os
import re

_PROXIES = ("HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY", "https_proxy", "http_proxy", "all_proxy")
_EXCEPTIONS = ("NO_PROXY", "no_proxy")
_SERVERS = ("OLLAMA_HOST", "LLAMA_ARG_PORT")
_CERTIFICATES = ("SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS", "CODEX_CA_CERTIFICATE")


def settings() -> dict[str, str]:
    """Of a URL, only its address: other users can see a job in the process list, and cron logs it."""
    addresses = {name: _address(url) for name, url in _given(_PROXIES + _SERVERS).items()}
    exceptions = {name: "".join(hosts.split()) for name, hosts in _given(_EXCEPTIONS).items()}
    return {**addresses, **exceptions, **_given(_CERTIFICATES)}


def proxy_has_login() -> bool:
    return any("@" in url for url in _given(_PROXIES).values())


def _given(names: tuple[str, ...]) -> dict[str, str]:
    return {name: value for name in names if (value := os.environ.get(name, "").strip())}


def _address(url: str) -> str:
    """Not with urlsplit, which takes part of a password for the host if it holds a bare `/` or `#`."""
    return re.sub(r"(?s)^(\w+://)?(?:.*@)?([^/?#]*).*", r"\1\2", url)
