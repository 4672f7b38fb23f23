"""Rules that the user has had written to a repository's instruction file, and keeping them true."""
