"""Facts that a team shares, on a branch of the project's own repository."""
