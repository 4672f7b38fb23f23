"""Memory that travels through git: between one user's machines, and within a team."""
