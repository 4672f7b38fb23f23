"""Hands memory to agents other than Claude Code."""
