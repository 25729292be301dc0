"""Playlists put together from the tag table, to stand in for the real ones that we lack."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from random import Random

from songstudio.engine.titles.themes import THEMES
from songstudio.model.titles.atlas import Atlas
from songstudio.model.titles.names import name_key
from songstudio.playlists import Track
from training.titles.corpora import Record
from training.titles.tags import Entry

_ANY = -1  # in place of a genre


class Assembler:
    def __init__(
        self, entries: Mapping[str, Entry], atlas: Atlas, real: Iterable[Record], random: Random
    ) -> None:
        self._random, self._genres = random, atlas.genres
        self._pools: dict[int, list[Entry]] = defaultdict(list)
        for key, entry in entries.items():
            for genre in (_ANY, *atlas.genres_of(atlas.row(key))):
                self._pools[genre].append(entry)
        self._fame = {g: list(accumulate(e.fame for e in pool)) for g, pool in self._pools.items()}
        self._seeds = [genre for genre in self._pools if genre != _ANY]
        # Flattened, so that small genres are met often enough to be learnt.
        self._chances = list(accumulate(self._fame[genre][-1] ** 0.6 for genre in self._seeds))
        self._track_names: dict[str, list[str]] = defaultdict(list)
        for record in real:
            for track in record.tracks:
                for credit in track.credits[:1]:
                    self._track_names[name_key(credit)].append(track.name)

    def any_playlist(self) -> tuple[Track, ...]:
        random = self._random
        genres = random.choices(self._seeds, cum_weights=self._chances, k=random.choice((1, 1, 2)))
        tracks = self.playlist([_ANY] if random.random() < 0.05 else genres)
        if random.random() < 0.3:
            start = random.choice(range(1950, 2030, 10))
            tracks = tuple(t._replace(year=start + random.randint(-1, 10)) for t in tracks)
        if random.random() < 0.12:
            word = random.choice(list(THEMES.values()))[0].split()[0]
            tracks = tuple(t._replace(name=f"{word} {n}") for n, t in enumerate(tracks))
        return tracks

    def tagged_playlist(self, tags: Iterable[str]) -> tuple[Track, ...]:
        """Tracks for a title that came with tags alone."""
        genres = [g for tag in tags for g in self._genres.of_tag(tag) if g in self._pools]
        return self.playlist(genres or [_ANY])

    def playlist(self, genres: Sequence[int]) -> tuple[Track, ...]:
        """Mostly of `genres`, with strays and unknown artists as in a real one."""
        random = self._random
        size = random.choice((1, 1, 2, 3, 5, 8, 12, 16, 20, 24, 30))
        strays, unknown = random.uniform(0, 0.4), random.choice((0, 0.1, 0.3, 0.5, 0.5, 0.9))
        tracks = []
        lead = random.random() < 0.15
        for place in range(size):
            genre = _ANY if place and random.random() < strays else random.choice(genres)
            (entry,) = random.choices(self._pools[genre], cum_weights=self._fame[genre])
            name, tag = entry.name, ""
            if random.random() < unknown:
                name = f"newcomer {random.getrandbits(40)}"
                tag = entry.tags[0] if random.random() < 0.2 else ""
            count = size if lead and not place else random.choice((1, 1, 1, 2, 3))
            names = self._track_names.get(name_key(name)) or ("", "Some Other Name")
            tracks += [Track(random.choice(names), (name,), tag) for _ in range(count)]
        return tuple(tracks)
