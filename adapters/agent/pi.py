"""pi."""

from pathlib import Path

from adapters.agent.places import Place, folder
from adapters.agent.wiring import NAME, Launcher, Part, mcp, script, server


def _home() -> Path:
    return folder("PI_CODING_AGENT_DIR", "~/.pi/agent")


def history() -> list[Place]:
    return [(_home() / "sessions", "*/*.jsonl")]


def traces() -> list[Path]:
    return [_home()]


def instruction_files(cwd: str) -> list[Path]:
    return [above / "AGENTS.md" for above in (_home(), Path(cwd), *Path(cwd).parents)]


def hook_output(context: str, notice: str) -> str:
    return context


def wiring(launcher: Launcher) -> list[Part]:
    return [
        script(_home() / "extensions" / f"{NAME}.js", launcher, "pi", "pi_extension.js"),
        mcp(_home() / "mcp.json", {**server(launcher), "exposure": "direct"}),
    ]
