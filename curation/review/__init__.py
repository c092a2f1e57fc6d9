"""Turn open findings into decisions, one by one or in bulk."""
