"""The window. It never imports torch: the engine runs in a process of its own."""
