"""MusicXML lead sheets, plain or compressed."""
