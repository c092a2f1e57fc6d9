"""Rules about keys and items that occur more than once."""
