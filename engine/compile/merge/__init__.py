"""Merge: a model or the rules propose operations on the notes, and code applies them."""
