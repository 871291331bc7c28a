"""The task model: loading, variants, import and export."""
