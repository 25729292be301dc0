"""From the corpora to the examples that the model trains on."""
