"""Score fact-checking methods that may abstain. `running` holds the workflows.

`benchmark` opens and audits a `dataset` of claims. `predictions` come from a method or a file, `calibration` adjusts
their confidence, and each method gets a `scorecard` of `metrics`. `report` shows the `result`.
"""
