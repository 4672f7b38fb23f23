"""Finds files in state/ that are not as we wrote them."""
