"""Rules that the user has chosen to enforce. Every tool call runs `screen`; only one that may match runs `enforce`."""
