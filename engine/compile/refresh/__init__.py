"""Refresh: files become evidence, which needs no model, and then new turns become atoms."""
