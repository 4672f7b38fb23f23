"""Hands memory to people and agents. Nothing here writes a note."""
