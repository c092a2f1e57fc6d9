"""Pair translations with their sources, and compare the two."""
