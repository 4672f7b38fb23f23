"""Codex."""

import json
from pathlib import Path

from adapters.agent.places import Place, folder
from adapters.agent.wiring import NAME, Launcher, Part, instructions, lines, nested_hooks, server, step


def _home() -> Path:
    return folder("CODEX_HOME", "~/.codex")


def history() -> list[Place]:
    patterns = ("**/rollout-*.jsonl", "**/rollout-*.jsonl.zst")
    return [(_home() / name, pattern) for name in ("sessions", "archived_sessions") for pattern in patterns]


def traces() -> list[Path]:
    return [_home()]


def instruction_files(cwd: str) -> list[Path]:
    return [_global_file(), *(above / "AGENTS.md" for above in (Path(cwd), *Path(cwd).parents))]


def wiring(launcher: Launcher) -> list[Part]:
    settings = (f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in server(launcher).items())
    table = "\n".join([f"[mcp_servers.{NAME}]", *settings])
    clash = rf"""\s*(?:mcp_servers\s*[=.]|\[\s*mcp_servers\s*\.\s*["']?{NAME}["']?\s*\]|["']?{NAME}["']?\s*=)"""
    return [
        *nested_hooks(_home() / "hooks.json", launcher, "codex", 10, at_end=3),  # It warns of any more.
        instructions(_global_file()),  # It needs no trust, so it works from the first session.
        lines("MCP", _home() / "config.toml", table, clash),
        step("Start `codex` and trust the memory-agent hooks when it asks. Until then it gets no project's memory."),
    ]


def _global_file() -> Path:
    override = _home() / "AGENTS.override.md"
    return override if override.exists() else _home() / "AGENTS.md"
