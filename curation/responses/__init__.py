"""Read models' answers.

`table` reads any file of them, `party_answers` is the format of the party benchmark, and `stances` finds the choice
in a free-text reply.
"""
