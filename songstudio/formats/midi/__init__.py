"""Standard MIDI Files and their karaoke dialect."""
