"""The party-positions benchmark: factuality, alignment and personas. `running` holds its workflows.

`loading` reads the `statements`, which `prompts` turn into `questions`. `tasks` asks a model, or `answers` reads
a file. `scoring` makes a `result` of either.
"""
