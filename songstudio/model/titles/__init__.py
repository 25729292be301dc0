"""The playlist title model: what is known of artists, and the network that writes titles."""
