"""One adapter per tool: where its history is, and how memory gets in."""

import importlib
from pathlib import Path
from typing import Protocol, cast

from adapters.agent.wiring import Launcher, Part
from core.agents import AGENTS


class Agent(Protocol):
    """A tool that writes into projects also has `IN_PROJECT`: places, relative to a project's folder."""

    def history(self) -> list[tuple[Path, str]]:
        """Where the tool keeps conversations: each folder, with a glob pattern for the files under it."""


class WiredAgent(Agent, Protocol):
    def traces(self) -> list[Path]:
        """Files and folders, any of which shows that the tool is in use."""

    def wiring(self, launcher: Launcher) -> list[Part]:
        """What has to be in the tool's files for memory to get in."""


def load(name: str) -> Agent:
    return cast(Agent, importlib.import_module(f"adapters.agent.{AGENTS[name].module}"))


def load_wired(name: str) -> WiredAgent:
    return cast(WiredAgent, load(name))
