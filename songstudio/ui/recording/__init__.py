"""Recording a tune in the window, and putting it into the song."""
