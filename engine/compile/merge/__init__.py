"""Merge: a model or the rules propose operations on the notes. `store` checks and applies them."""
