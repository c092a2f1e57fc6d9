"""Schemas: their model, their TOML files, their inference, and the libraries that run their constraints."""
