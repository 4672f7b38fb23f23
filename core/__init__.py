"""Types, configuration and the stores of a memory home."""

__version__ = "0.2.0"
