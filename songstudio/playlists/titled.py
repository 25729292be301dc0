"""A playlist with its suggested titles, and the reasons for them."""

from dataclasses import dataclass

from songstudio.playlists.playlist import Playlist

MOST_TITLES = 20


@dataclass(frozen=True)
class Suggestion:
    text: str
    style: str


@dataclass(frozen=True)
class Titled:
    playlist: Playlist
    suggestions: tuple[Suggestion, ...]  # the best first; none if there is nothing to go on
    artists: int
    recognised: int
    leading_artists: tuple[str, ...]
    leading_genres: tuple[tuple[str, float], ...]  # with their shares of the known tracks
    decade: str | None

    @property
    def titles(self) -> list[str]:
        return [suggestion.text for suggestion in self.suggestions]

    @property
    def why(self) -> str:
        """What the titles rest on, or why there are none."""
        missing = self.playlist.missing
        if missing and not self.playlist.tracks:
            return "It has no artists: the file lacks its tracks. Export the whole library again."
        if not self.playlist.tracks:
            return "It has no tracks, so there is nothing to go on."
        if not self.artists and not self.suggestions:
            return "It has no artists, so there is nothing to go on. Add them to its tracks."
        noun = "artist" if self.artists == 1 else "artists"
        parts = [f"{self.recognised} of {self.artists} {noun} recognised"]
        if not self.artists:
            parts = ["It has no artists"]
        if self.leading_artists:
            joint = "; " if "," in "".join(self.leading_artists) else ", "
            parts.append(f"Led by {joint.join(self.leading_artists)}")
        if self.leading_genres:
            shares = (f"{genre} {share:.0%}" for genre, share in self.leading_genres)
            parts.append(f"Genres: {', '.join(shares)}")
        else:
            few = 2 * self.recognised <= self.artists
            parts.append("Too little is known to name a genre" if few else "No genre stands out")
        if self.decade:
            parts.append(f"Mostly {self.decade}")
        if missing:
            parts.append(f"The file lacks {missing} of its tracks")
        if not self.suggestions:
            parts.append("That is too little to go on")
        return " ".join(part if part.endswith(".") else f"{part}." for part in parts)
