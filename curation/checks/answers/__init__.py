"""Rules about choices, answers and labels."""
