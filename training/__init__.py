"""Preparing data for, training and measuring the models that SongStudio bundles."""
