"""Hands memory to agents other than Claude Code."""

from engine.connect.integrations.blocks import refresh_files
from engine.connect.integrations.setup import check, detected, remove, set_up, set_up_tools

__all__ = ["check", "detected", "refresh_files", "remove", "set_up", "set_up_tools"]
