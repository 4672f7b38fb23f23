"""Keeps memory fresh: the stages in order, the background run, and what follows any change."""
