"""The lyric editor."""
