"""Check a claim against evidence. Start at `methods`, which sets up any of these:

- `ece` (Evidence Chain Evaluation), a chat model with tools, and its baselines `search`, `cot` and `vanilla`.
  `agent` runs a `conversation` for each claim, worded by `prompts` and read by `replies`. `tools` opens the tools,
  and `evidence_log` records what they return.
- `local`, which needs no chat model: `retrieval` finds passages of a `corpus`, and an entailment model judges them.

`checking` checks one claim, `claim_table` reads many, and `calibration` adjusts a method's confidence.
"""
