"""The IOS language: grammar, config tree and canonical form. No I/O."""
