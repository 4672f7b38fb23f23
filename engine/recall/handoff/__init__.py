"""Where work in a folder stands, for whoever takes it up. It is worked out on request, and never stored as memory."""
