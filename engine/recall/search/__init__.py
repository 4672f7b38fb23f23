"""Finding facts and turns. A search with a fresh index imports little: it must feel instant."""
