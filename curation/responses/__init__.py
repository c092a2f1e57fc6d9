"""Read models' answers: `table` reads a file of them, and `stances` finds the choice in a free-text reply."""
