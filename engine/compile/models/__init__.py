"""Choosing a model for each phase, and asking it without paying twice."""
