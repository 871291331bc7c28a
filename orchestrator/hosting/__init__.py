"""Episodes for an agent that the user starts: over a socket, MCP, a shell or the API."""
