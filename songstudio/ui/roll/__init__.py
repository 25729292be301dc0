"""The piano roll, with its ruler and chord lane."""
