"""The guide vocal: a speech model says a line, and a vocoder gives it the tune's time and pitch.

`phrases` says what is to be sung, `singer` sings it, and `track` mixes it in. The singer runs in a
process of its own (`process`, `remote`), which in playback `rehearsal` keeps ahead of the playhead.
"""
