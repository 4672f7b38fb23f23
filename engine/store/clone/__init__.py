"""A clone of this program shows the memory but does not hold it, since `git clean` would erase it."""
