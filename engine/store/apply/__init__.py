"""Applies a run's operations to the notes in memory, checking each."""
