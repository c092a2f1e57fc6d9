"""Show the results of evaluations. The tables and sentences serve both the terminal and the HTML pages."""
