"""Damaged files in state/: finding them, setting them aside, and rebuilding what they held."""
