"""From history to proposed changes: capture, refresh, and the proposals of a merge."""
