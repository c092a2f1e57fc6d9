"""Computations that several rules share, or that are too large for one rule's module."""
