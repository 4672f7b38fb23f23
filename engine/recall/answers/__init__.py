"""Answers to ordinary questions about memory, as records and as lines of text."""
