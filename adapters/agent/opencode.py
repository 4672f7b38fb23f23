"""opencode 1 and 2, each with a plugin that the other passes over."""

from pathlib import Path

from adapters.agent.places import Place, folder
from adapters.agent.wiring import NAME, Launcher, Part, instructions, listed, mcp, script


def _data() -> Path:
    return folder("XDG_DATA_HOME", "~/.local/share") / "opencode"


def _config() -> Path:
    return folder("XDG_CONFIG_HOME", "~/.config") / "opencode"


def history() -> list[Place]:
    return [(_data(), "opencode*.db"), (_data() / "storage" / "session", "*/ses_*.json")]


def traces() -> list[Path]:
    return [_data(), _config()]


def instruction_files(cwd: str) -> list[Path]:
    return [above / "AGENTS.md" for above in (_config(), Path(cwd), *Path(cwd).parents)]


def hook_output(context: str, notice: str) -> str:
    return context


def plugin_file(version: int) -> Path:
    return _config() / "plugins" / (f"{NAME}.js" if version == 1 else f"{NAME}/index.js")


def _plugins(launcher: Launcher) -> list[Part]:
    """Before opencode 1 loads any plugin it fetches a package, which with no network holds each start for a minute."""
    versions = (1, 2) if (_config() / "node_modules" / "@opencode-ai" / "plugin").is_dir() else (2,)
    return [script(plugin_file(n), launcher, "opencode", "opencode_sessions.js", f"opencode_{n}.js") for n in versions]


def wiring(launcher: Launcher) -> list[Part]:
    commented = _config() / "opencode.jsonc"
    settings = commented if commented.exists() else _config() / "opencode.json"
    memory = _config() / f"{NAME}.md"
    return [
        instructions(memory),  # An AGENTS.md of ours would stop opencode from reading ~/.claude/CLAUDE.md.
        listed("instructions", settings, ["instructions"], str(memory)),
        mcp(settings, {"type": "local", "command": [*launcher, "integrations", "serve", "opencode"]}, "mcp"),
        *_plugins(launcher),
    ]
