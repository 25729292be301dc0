"""Chord sheets: words with chords over them, but no tune."""
