"""Ask and score models on any dataset whose shape can say what is right.

`loading` opens a release or an audited dataset. To score, `before_and_after` matches the responses to both sides of a
release's ledger, `scoring` makes a `result` with the statistics of `ranking`, and `tables` shows it. To ask, `tasks`
puts the `questions` to a model.
"""
