"""Titles for a library of playlists."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path

from songstudio.engine.titles.choosing import Candidate, Library, candidates, choose, plainest
from songstudio.engine.titles.facts import Facts, Surveyor
from songstudio.engine.titles.sampling import Sampler
from songstudio.engine.titles.settling import settled
from songstudio.engine.titles.styles import styles_for
from songstudio.model.titles import words as w
from songstudio.model.titles.atlas import NO_ROW
from songstudio.model.titles.folder import BUNDLED, TitleModel
from songstudio.playlists import Playlist
from songstudio.playlists.titled import MOST_TITLES, Suggestion, Titled
from songstudio.song.errors import SongError, require_range

_BATCH = 64
_DRAWS = 20  # for each playlist in a round
_ROUNDS = 6
_SHOWN = 3  # artists and genres given as reasons


def _plan(styles: list[str]) -> list[str]:
    """The style of each draw. The first styles are drawn most, since they give the top title."""
    turn = [*styles, styles[0], *styles[:2], *(s for s in styles if s != w.BORROWED)]
    return list(islice(cycle(turn), _DRAWS))


class Titler:
    """Runs on the CPU: the network is too small to gain from anything else."""

    def __init__(self, folder: Path | None = None) -> None:
        self.model = TitleModel.load(folder or BUNDLED)
        if not self.model.atlas:
            raise SongError(f"{folder} is a model for comparison only. Use one trained as `ours`.")
        self.surveyor = Surveyor(self.model.atlas)
        self._sampler = Sampler(self.model)

    def title(
        self, playlists: Iterable[Playlist], count: int = 5, taken: Iterable[str] = ()
    ) -> Iterator[Titled]:
        """Up to `count` titles for each playlist, steering clear of those already `taken`."""
        require_range("The number of titles", count, 1, MOST_TITLES)
        library = Library(taken)
        waiting = iter(playlists)
        while batch := [settled(p, self.surveyor.credits) for p in islice(waiting, _BATCH)]:
            facts = [self.surveyor.facts(playlist.tracks) for playlist in batch]
            styles = [styles_for(each) for each in facts]
            pools = self._pools(facts, styles, count)
            for playlist, each, order, pool in zip(batch, facts, styles, pools, strict=True):
                suggestions = choose(pool, order, count, library)
                library.add([suggestion.text for suggestion in suggestions])
                yield self._explained(playlist, each, suggestions)

    def more_like(
        self, playlist: Playlist, style: str, seen: Collection[str], count: int = 5
    ) -> list[Suggestion]:
        """Further titles in one style. Fewer come, or none, once the style is used up."""
        facts = self.surveyor.facts(settled(playlist, self.surveyor.credits).tracks)
        if style not in styles_for(facts):
            return []
        draws = self._sampler.draw([facts], [[style] * 6 * _DRAWS], _ROUNDS + len(seen))[0]
        known = {title.casefold() for title in seen}
        pool = [c for c in candidates(draws, facts) if c.text.casefold() not in known]
        return choose(pool, [style], count, Library())

    def _pools(
        self, facts: Sequence[Facts], styles: Sequence[list[str]], count: int
    ) -> list[list[Candidate]]:
        pools = [plainest(each, order) for each, order in zip(facts, styles, strict=True)]
        short = [n for n, order in enumerate(styles) if order]
        for round_ in range(_ROUNDS):
            if not short:
                break
            plans = [_plan(styles[n]) for n in short]
            draws = self._sampler.draw([facts[n] for n in short], plans, round_)
            for n, drawn in zip(short, draws, strict=True):
                pools[n] += candidates(drawn, facts[n])
            short = [n for n in short if len({c.text for c in pools[n]}) < 1.4 * max(count, 5)]
        return pools

    def _explained(self, playlist: Playlist, facts: Facts, found: list[Suggestion]) -> Titled:
        names = self.surveyor.atlas.genres.names
        shown = list(dict.fromkeys([*facts.genre_slots.values(), *facts.genres]))[:_SHOWN]
        return Titled(
            playlist,
            tuple(found),
            artists=len(facts.artists),
            recognised=sum(artist.row != NO_ROW for artist, _ in facts.artists),
            leading_artists=tuple(artist.name for artist, _ in facts.artists[:_SHOWN]),
            leading_genres=tuple((names[genre], facts.genres[genre]) for genre in shown),
            decade=facts.slots.get(w.DECADE),
        )
