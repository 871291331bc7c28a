"""Shows that a task rewards its solutions and nothing less."""
