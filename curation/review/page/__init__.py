"""The review page: a local server, and the views of entries and rows that it shows."""
