"""Results as text for a terminal, with hints on the flags and commands to use next."""
