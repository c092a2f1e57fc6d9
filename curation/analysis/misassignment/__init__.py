"""Find texts that stand in another row than the one that they are about."""
