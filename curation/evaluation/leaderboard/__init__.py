"""Ask and score models on any dataset whose shape can say what is right.

`loading` opens a release or an audited dataset. `scoring` makes a `result` with the statistics of `ranking`, and
`tables` shows it. For a release, `before_and_after` puts the responses on both `ledger_sides`, and `comparing` adds the
earlier scores. To ask a model, `running` hands the `questions` to `tasks`.
"""
