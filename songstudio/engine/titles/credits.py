"""From a credit, as people write it, to the artists in it."""

import re
from collections.abc import Callable
from typing import NamedTuple

from songstudio.model.titles.atlas import NO_ROW
from songstudio.model.titles.names import name_key

_GUEST = re.compile(
    r"\s*[;\0]\s*|\s+[(\[]?(?:feat\.?|ft\.?|featuring|vs\.?|versus|pres\.|presents)\s+"
    r"|\s+[(\[]?(?:feat|ft)\.|\s+[(\[]with\s+",
    re.IGNORECASE,
)
# These also stand inside names, so they divide only where what is left can be recognised.
_JOINT = re.compile(r"(\s*[,/、]\s*|\s+(?:&|\+|and|x|×|with|und|et|y)\s+)", re.IGNORECASE)
_CHANNEL = re.compile(r"\s+-\s+Topic$|(?<=[a-z])VEVO$")
_ASIDE = re.compile(r"\s*[(\[][^()\[\]]*[)\]]$")
_LAST_ARTICLE = re.compile(r"(.+),\s*(the)", re.IGNORECASE)
_NOBODY = {
    *("various", "variousartists", "va", "unknown", "unknownartist", "na", "none", "null", "-"),
    *("?", "artist", "noartist", "verschiedeneinterpreten", "unbekannterinterpret", "undefined"),
    *("artistesdivers", "artisteinconnu", "variosartistas", "artistadesconocido", ""),
}
# Where files go by their names, an album, a number or a date may stand in the artist's place.
_NO_NAME = re.compile(
    r"\b(?:vol(?:ume)?|dis[ck]|cd|track)\.? ?\d|^\d\d?$|^\d+[-./]\d\d[-./]\d+"
    r"|^h(?:is|er) orchestra",
    re.IGNORECASE,
)
_ENSEMBLE = re.compile(r"(?:the )?+(\S+ \S+) (?:trio|quartet|quintet|sextet|band)", re.IGNORECASE)
_MOST_JOINTS = 40
_LONGEST_RUN = 4  # as in "Crosby, Stills, Nash & Young"


class Artist(NamedTuple):
    key: str
    name: str  # as the playlist spells it
    row: int  # in the atlas


class Credits:
    """Remembers its answers, because a library repeats its artists."""

    def __init__(self, row_of: Callable[[str], int]) -> None:
        self._row_of = row_of
        self._seen: dict[str, tuple[Artist, ...]] = {}

    def artists(self, credit: str) -> tuple[Artist, ...]:
        if credit not in self._seen:
            found = self._divide(_CHANNEL.sub("", " ".join(credit.split())))
            named = (a for a in found if a.key not in _NOBODY and not _NO_NAME.search(a.name))
            self._seen[credit] = tuple(named)
        return self._seen[credit]

    def _artist(self, name: str) -> Artist:
        if "," in name and (inverted := _LAST_ARTICLE.fullmatch(name)):
            name = f"{inverted[2]} {inverted[1]}"
        key = name_key(name)
        return Artist(key, name, self._row_of(key))

    def _divide(self, credit: str) -> list[Artist]:
        whole = self._artist(credit)
        if whole.row != NO_ROW or whole.key in _NOBODY:
            return [whole]
        if len(parts := _GUEST.split(credit, _MOST_JOINTS)) > 1:
            parts = [p.rstrip(")]") if not re.search(r"[(\[]", p) else p for p in parts]
            wholes = enumerate(map(self._artist, parts))
            return [artist for place, one in wholes for artist in self._respell(one, place > 0)]
        return self._respell(whole, guests=False)

    def _respell(self, whole: Artist, guests: bool) -> list[Artist]:
        if whole.row != NO_ROW:
            return [whole]
        surname, comma, forename = whole.name.partition(", ")
        spellings = [f"{forename} {surname}"] * bool(comma)
        spellings += [_ASIDE.sub("", whole.name)] * whole.name.endswith((")", "]"))
        if ensemble := _ENSEMBLE.fullmatch(whole.name):
            spellings.append(ensemble[1])
        for artist in map(self._artist, spellings):
            if artist.row != NO_ROW:
                return [artist]
        return self._split(whole, guests)

    def _split(self, whole: Artist, guests: bool) -> list[Artist]:
        pieces = _JOINT.split(whole.name, _MOST_JOINTS)  # names, with the joints between them
        if len(pieces) == 1:
            return [whole]
        artists: list[Artist] = []
        start = 0
        while start < len(pieces):
            for end in range(min(len(pieces), start + 2 * _LONGEST_RUN - 1), start, -2):
                artist = self._artist("".join(pieces[start:end]))
                if artist.row != NO_ROW:
                    break
            # Two unknown names that "&" joins may well be one duo.
            if artists and artist.row == artists[-1].row == NO_ROW and "," not in pieces[start - 1]:
                artist = self._artist(artists.pop().name + pieces[start - 1] + artist.name)
            artists.append(artist)
            start = end + 1
        known = [artist for artist in artists if artist.row != NO_ROW]
        # One known word, as in "Salt & Nobody", is too likely to be chance, unless in a list.
        listed = guests or all("," in joint for joint in pieces[1::2])
        sure = len(known) == len(artists) or any(listed or " " in a.name for a in known)
        return artists if sure else [whole]
