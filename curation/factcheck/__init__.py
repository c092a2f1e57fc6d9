"""Check a claim against evidence: an agent with tools, its baselines, and a method that needs no chat model."""
