"""Rules that check whether all of a dataset's files, columns and rows are there."""
