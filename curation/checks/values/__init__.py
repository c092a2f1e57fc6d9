"""Rules about the values in cells."""
