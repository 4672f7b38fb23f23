"""The text that a new session receives."""
