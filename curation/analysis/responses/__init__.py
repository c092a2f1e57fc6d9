"""Join models' responses to a dataset's rows, and rank the rows by how strongly the models doubt their answers.

`graded_tables` are those that can say what is right. `item_index` finds the row that a response is to, `matching`
reads each response with its row's grader, and `suspicion` counts the votes.
"""
