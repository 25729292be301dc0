"""Edits as functions from song to song, and the document that remembers them.

A note is named by its start tick, which no other note shares, and a line by its number.
"""
