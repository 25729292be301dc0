"""A playlist as the encoder reads it."""

from bisect import bisect
from collections.abc import Mapping

from songstudio.engine.titles.facts import Facts
from songstudio.model.titles import words as w
from songstudio.model.titles.atlas import NO_ROW, Atlas
from songstudio.model.titles.folder import Member
from songstudio.model.titles.names import fingerprint
from songstudio.model.titles.network import NO_ID

# Roles. An artist's tells their share of the tracks, and a fact's which slot it fills.
WHOLE = 1
_SHARES = (0.03, 0.08, 0.2, 0.5)
_FIRST_SHARE = 2
_FIRST_SLOT = _FIRST_SHARE + len(_SHARES) + 1
_FIRST_DECADE = _FIRST_SLOT + len(w.SLOTS)
_DECADES = range(1950, 2030, 10)


def members(facts: Facts, ids: Mapping[int, int], most_artists: int) -> list[Member]:
    found: list[Member] = [(NO_ID, WHOLE, NO_ROW)]
    for number, slot in enumerate(w.SLOTS):
        if slot in facts.slots:
            genre = facts.genre_slots.get(slot)
            row = NO_ROW if genre is None else Atlas.genre_row(genre)
            found.append((NO_ID, _FIRST_SLOT + number, row))
    if facts.decade:
        found.append((NO_ID, _FIRST_DECADE + bisect(_DECADES, facts.decade), NO_ROW))
    for artist, share in facts.artists[:most_artists]:
        stand_in = facts.stand_ins.get(artist.key)
        row = artist.row if stand_in is None else Atlas.genre_row(stand_in)
        role = _FIRST_SHARE + bisect(_SHARES, share)
        found.append((ids.get(fingerprint(artist.key), NO_ID), role, row))
    return found
