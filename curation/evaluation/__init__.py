"""Score models on datasets. Scoring needs only the core install; asking a model needs the `eval` extra.

The modules directly in this package are the kernel under `parties`, `claims` and `leaderboard`.
"""
