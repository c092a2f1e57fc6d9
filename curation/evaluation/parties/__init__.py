"""The party-positions benchmark: factuality, alignment and personas. `running` holds its workflows.

`loading` reads the `statements`, which `prompts` turn into `questions`. `tasks` asks a model. `scoring` makes a
`result` of its answers or of those in a file, and `tables` and `page` show that.
"""
