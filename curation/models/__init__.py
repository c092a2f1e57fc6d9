"""Neural models: the sentence encoder, the entailment model, the translator and the chat client."""
