"""Access lists: their entries, their object groups, and filtering on interfaces."""
