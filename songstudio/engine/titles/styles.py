"""Which kinds of title a playlist gives grounds for."""

from songstudio.engine.titles.facts import Facts
from songstudio.model.titles import words as w


def styles_for(facts: Facts) -> list[str]:
    """In the order in which they are suggested. Empty when there is nothing to go on."""
    slots = facts.slots.keys()
    if not facts.artists and not facts.genres:
        return []
    grounds = {
        w.PLAIN: bool(slots & {w.GENRE, w.DECADE}),
        w.SCENE: w.GENRE in slots,
        w.ARTISTS: bool(slots & {w.SOLO, w.LEAD, w.ARTIST}),
        w.IMAGE: facts.understood,
        w.BORROWED: w.TRACK in slots,
    }
    styles = [style for style, grounded in grounds.items() if grounded]
    if slots & {w.SOLO, w.LEAD}:
        styles.sort(key=lambda style: style != w.ARTISTS)
    return [facts.theme, *styles] if facts.theme else styles
