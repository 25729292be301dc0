"""Measures of a trained model, beside human songs and baselines."""
