"""Planning, decoding, harmony and alignment. Importing the package does not load torch."""
