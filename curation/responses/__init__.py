"""Read the answers that models and parties gave.

`table` reads any file of them, `party_answers` is the format of the party benchmark, and `stances` finds the choice
in a free-text reply. `party_statements` reads the parties' own answers, which those of a model are scored against.
"""
