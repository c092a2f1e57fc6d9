"""Score fact-checking methods that may abstain. `running` holds the workflows.

`benchmark` opens and audits a table of claims. `predictions` come from a method or a file, and each method gets a
`scorecard` of `metrics`. `tables` and `page` show the `result`.
"""
