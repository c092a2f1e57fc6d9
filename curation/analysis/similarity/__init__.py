"""Find items that are nearly the same."""
