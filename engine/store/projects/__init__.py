"""Keeps one repository in one project: finds the strays that belong to it, and moves their notes."""
