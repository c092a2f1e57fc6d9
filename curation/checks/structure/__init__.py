"""Rules about a dataset's files, columns and rows being all there."""
