"""The MCP server: JSON-RPC on stdio, with tools and prompts."""
