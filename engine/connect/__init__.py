"""Connects agents to memory: hooks, MCP servers, instruction files and the schedule."""
