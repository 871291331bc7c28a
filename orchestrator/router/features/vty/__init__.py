"""The router's SSH and Telnet ports, as the lab's other nodes find them. The harness comes another way."""
