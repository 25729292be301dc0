"""Which kinds of title a playlist gives grounds for."""

from songstudio.engine.titles.facts import Facts
from songstudio.engine.titles.themes import MOODS
from songstudio.model.titles import words as w

_FEWEST_FOR_A_MIXTURE = 4  # artists


def styles_for(facts: Facts) -> list[str]:
    """In the order in which they are suggested. Empty when there is nothing to go on."""
    slots = facts.slots.keys()
    if not facts.artists and not facts.genres:
        return []
    mixture = facts.understood and len(facts.artists) >= _FEWEST_FOR_A_MIXTURE
    grounds = {
        w.PLAIN: bool(slots & {w.GENRE, w.DECADE}),
        w.SCENE: w.GENRE in slots and facts.theme not in MOODS,
        w.ARTISTS: bool(slots & {w.SOLO, w.LEAD, w.ARTIST}),
        w.IMAGE: (w.GENRE in slots or mixture) and facts.theme not in MOODS,
        w.BORROWED: w.TRACK in slots,
    }
    styles = [style for style, grounded in grounds.items() if grounded]
    if slots & {w.SOLO, w.LEAD}:
        styles.sort(key=lambda style: style != w.ARTISTS)
    return [facts.theme, *styles] if facts.theme else styles
