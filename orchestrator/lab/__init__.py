"""Labs that run a task's network, and how configs get in and out of them."""
