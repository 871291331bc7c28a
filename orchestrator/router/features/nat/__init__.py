"""Network address translation, by the kernel's connection tracking."""
