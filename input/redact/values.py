"""What a value looks like. The less its surroundings tell, the more it must look like a secret by itself."""

from input.redact.patterns import MARK, compiled, is_all

# A reference to a secret, a type or a placeholder is what people need to remember.
_REFERENCE = (
    r"(?is)(?:\$[{(]|\{\{|[#%]\{|<%|(?:os|process|import|env|self|this|config|settings|secrets|var|local)\.[a-z_]"
    r"|(?:op|vault|arn|ssm|env|file|https?):|your[_ -]|my[_ -](?:api|secret|token|pass)\D*$|<[a-z|][\w |/-]*(?:>|$)).*"
    r"|[<{\[(].*[>}\])]|[<{\[(]+[a-z_.]*|\$(?:env:)?(?:[a-z_.]+|\d|(?-i:[A-Z0-9_]+))|%\w+%|%[sdv]|[!&*:@]+[a-z_.]+"
    r"|[a-z_][\w.:?]*[(\[<](?:[a-z_]\w*[(\[<.,)\]>].*|[a-z_]*|['\"{\[)].*|\d{1,4}\b.*)|[a-z_$]+(?:[?!]?(?:\.|::|->)[a-z_]+\d{0,3})+!?"
    r"|(?-i:[A-Z][A-Z0-9]*(?:_[A-Z][A-Z0-9]*)+)|--?[a-z-]+|\W+|\d+(?:\.\d+)?[a-z%]{1,3}|[~^v]?\d+(?:\.\d+)+"
)
_PATH = (
    r"(?:~|\.\.?|\$\w+)[/\\].*|[A-Za-z]:[/\\].*|/(?:Users/|[a-z._-]{2,}/)[\w./@-]*|/[a-z_.-]+|(?:[a-z_.-]{2,}/)+[a-z0-9_.-]*"
    r"|[\w./@-]+\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|md|txt|json|ya?ml|toml|env|pem|key|pub|crt|p12|jks|sh|sql|html|conf)"
    r"(?:[:#]\S*)?"
)
_FILLER = (
    r"(?i)x{5}|\*{3}|•{3}|█|\.{3}|…|^x+$|redacted|placeholder|(?:change|replace)[_ -](?:me|this|with|in)|[_-]here$"
    r"|^(?:test|fake|mock|dummy|example|sample|some|invalid|valid|expired)(?:[_-][a-z]+)+(?:[_-]\d{1,3})?$"
)
_ORDINARY = (  # Types, keywords, and what a sentence says about a secret.
    r"(?i)true|false|null|none|nil|undefined|yes|no|on|off|str|string|text|bytes|int|bool(?:ean)?|number|any|object"
    r"|await|new|async|function|lambda|varchar|uint8array|\w*buffer|include|omit|same-origin|read|write|inherit|bearer|basic"
    r"|[a-z]{2,11}ed(?:-[\w-]+)?|\w+-[a-z]+ed(?:-[a-z-]+)?|[a-z]{4,9}(?:ing|[ai]ble|ly|tion|ment|less)|optional|(?:in)?valid"
    r"|(?:case-)?(?:in)?sensitive|(?:in)?correct|wrong|empty|blank|unknown|private|public|weak|strong|short|long|different"
    r"|being|using|gone|lost|there|here|right|fine|safe|(?:in)?secure|random|mandatory|hidden|below|above|reset|unset|stale|enough"
    r"|present|absent|necessary|unique|plaintext|temporary|simple|complex|elsewhere|written|forgotten|broken|shown|given"
    r"|(?:[a-z]+[_.-]|[a-z]+(?-i:(?=[A-Z]))|api|new|old)?(?:pass(?:word|wd|phrase)?|pwd|secret|token|key|credentials?|hash|value|input)s?(?:str(?:ing)?)?"
)
_DESCRIBES = (  # What a sentence in another language says about a secret: mostly a participle or an adjective.
    r"(?i)(?:un|ab|an|auf|ein|fest|zurück)?(?:ge|ver)\w+(?:t|en|d)|\w+(?:lich|ig|ig[te]|iert|isch|bar|los|lijk|eerd|[ai]d[oa]s?"
    r"|[aiu]t[oa]|[oa]ri[oa]|ée?s?|oire|aire|ique|[ai]ble|[aií]vel|[ai]bile|ente?|ante?|ct[oae]|tt[oa]|n[eéyý]|nut|nyt|tu|nen)"
    r"|falsch|korrekt|sicher|geheim|schwach|falsk|faible|fausse|requis|valide|invalide|segur[oa]|sicura|mism[oa]|mesm[oa]"
    r"|stessa|kosong|väärin|väärä"
)
_TERM = (  # Has a digit, and is in every developer's vocabulary.
    r"(?i)(?:(?:[a-z]+[_-]|[a-z]+(?-i:(?=[A-Z])))?(?:sha|md|aes|rsa|base|utf|argon|pbkdf|oauth|ed|ec|secp|[hrep]s|pkcs|u?int"
    r"|float|ipv|http|tls|ssl|web|auth|x?chacha|blake|bip|erc|eip|rfc|iso|python|node|php|java|win|arm|amd|gpt|log|sqlite|v)"
    r"|[a-z])[_-]?\d{1,5}(?-i:[a-z]{1,2}\d?|poly\d+)?(?:[_/+-][\w+/-]+|(?-i:(?:[A-Z][a-z]{1,12})+))?"
    r"|\d{1,3}[+-]?[a-z]+(?:-[a-z]+)*|(?-i:[A-Z]+-\d+\S*)"
    r"|[0-9a-f]{7,12}|[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}|@.*|(?-i:[a-z/-]+|PR)[@#]v?\d+(?:\.\w+)+|(?:pr|issue)#\d+|\w+@localhost|\d[\d:TZ.,+-]+"
    r"|[\w-]+(?:\.[\w-]+){2,}|[\w.-]+:\d+\S*|[\w-]+\.[a-z]+|[a-z]+-\d|(?-i:[a-z]+(?:-[a-z]+)*-\d{1,2})|(?:[a-z]+-)*[a-z]\d+[a-z](?:-[a-z]+)*"
)
_WORDS = r"[A-Z]?(?=[a-z]{0,3}[aeiouy])[a-z]{3,}"


def is_filler(value: str) -> bool:
    return bool(compiled(_FILLER).search(value))


def stands_for_one(value: str) -> bool:
    """A variable, an expression, a path or a placeholder."""
    if MARK[:-1] in value or is_filler(value):
        return True
    return is_all(_REFERENCE, value) or is_all(_PATH, value)


def is_ordinary(value: str) -> bool:
    return is_all(_ORDINARY, value)


def describes(value: str) -> bool:
    return is_all(_DESCRIBES, value)


def is_random(value: str) -> bool:
    """Generated, where a name is made of words."""
    if not value.isascii() or " " in value:
        return False
    if is_all(r"(?:0x)?[0-9a-fA-F-]{12,}", value):
        return bool(compiled(r"\d[a-fA-F]|[a-fA-F]\d").search(value))
    in_words = sum(map(len, compiled(_WORDS).findall(value)))
    if compiled(r"(?i)25519|poly1305|secp256").search(value):  # Names with many digits.
        return False
    if value.islower() or value.isupper():
        changes = len(compiled(r"(?i)[a-z](?=\d)|\d(?=[a-z])").findall(value))
        return changes >= 3 and changes * (12 if value.isalnum() else 6) >= len(value)
    changes = len(compiled(r"[a-z](?=[A-Z\d])|\d(?=[A-Za-z])|[A-Z](?=\d)").findall(value))
    return changes * 6 >= len(value) and in_words * 5 < sum(map(str.isalnum, value)) * 3


def is_token(value: str) -> bool:
    """Random enough for a name anywhere near it to settle the matter."""
    if len(value) < 16 or stands_for_one(value):
        return False
    return is_random(value) or any(len(part) >= 16 and is_random(part) for part in compiled(r"[_.:-]").split(value))


def is_password(value: str) -> bool:
    """As people make them: letters with digits or symbols, in a way that no term or identifier has."""
    if not 6 <= len(value) <= 128 or stands_for_one(value) or is_all(_TERM, value):
        return False
    if len(value) >= 10 and is_random(value) and not is_all(r"[A-Za-z][a-z]+(?:[A-Z][a-z]+)+[A-Z]*", value):
        return True
    if compiled(r"[/=(){}\[\]<>|\\,;: ]|(?:[_-][^_-]*){3}|^\w+(?:_[a-z]+){2}").search(value):
        return False
    return bool(compiled(r"[^\W\d_]{2}").search(value) and compiled(r"\d|\w[!@#$%^&*]+\w|\w[@#$%^&]").search(value))


def is_strong(value: str) -> bool:
    """A password that would satisfy a policy, which few other words do."""
    has_symbol = compiled(r"[!@#$%^&*]").search(value)
    mixed = is_all(r"(?=.*\d)(?=.*[A-Z])(?=.*[a-z]).*", value)
    return len(value) >= 8 and bool(has_symbol or mixed) and is_password(value)


def is_generated(value: str) -> bool:
    """As a password manager makes them. Their brackets and dots make them no expression."""
    return is_all(r"(?=.*\d)(?=.*[A-Z])(?=.*[!@#%^&*;])(?!.*\$[{(]|[$<{%]|.*\[redacted)\S{8,64}", value)


def is_distinctive(value: str) -> bool:
    """Whether the same characters anywhere else can only be the same secret."""
    return len(value) >= 8 and (is_token(value) or is_password(value))
