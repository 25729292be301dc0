"""Genre names: their spellings, and which genres are kinds of which."""

import re
from collections.abc import Iterator, Sequence

from songstudio.model.titles.names import folded

_SPELLINGS = {
    "hip hop": "hiphop",
    "r&b": "rnb|r n b|r & b|r and b|rhythm (?:and|&|n) blues",
    "drum and bass": "drum (?:&|n) bass|dnb|d&b",
    "rock and roll": "rock (?:&|n) roll|rocknroll",
    "synthpop": "synth pop",
    "electropop": "electro pop",
    "lo fi": "lofi|low fidelity",
    "k pop": "kpop",
    "j pop": "jpop",
    "alternative": "alt",
    "protopunk": "proto punk",
    "chill out": "chillout",
    "hyperpop": "hyper pop",
    "psytrance": "psy trance|psychedelic trance",
}
_RESPELL = re.compile("|".join(rf"\b({others})\b" for others in _SPELLINGS.values()))
_RESPELT = list(_SPELLINGS)
# Genres that need the word "music" to stand as a noun.
WITH_MUSIC = (
    "dance",
    "soundtrack",
    "acoustic",
    "instrumental",
    "experimental",
    "classical",
    "latin",
)
_SAME = {
    **dict.fromkeys(("rap", "hip hop rap"), "hip hop"),
    **dict.fromkeys(("r&b swing", "contemporary r&b", "urban contemporary"), "r&b"),
    **dict.fromkeys(("klassik", "classique", "clasica", "classica", "klassiek"), "classical"),
    **dict.fromkeys(("electronique", "elektronisch", "elektronik"), "electronic"),
    **dict.fromkeys(("soundtracks", "filmmusik", "ost"), "soundtrack"),
    **dict.fromkeys(("alternativ", "alternatif", "alternativa"), "alternative"),
    **{f"{word} music": word for word in WITH_MUSIC},
    "film music": "film score",
    "gangsta": "gangsta rap",
    "thrash": "thrash metal",
    "conscious": "conscious hip hop",
    "independent": "indie",
    "intelligent dance": "idm",
    "electronic body": "ebm",
    "psychedelic": "psychedelia",
    "world": "world music",
    "video game": "video game music",
    "childrens": "childrens music",
    "contemporary christian": "christian music",
    "christian": "christian music",
    "contemporary worship": "worship",
    "urban contemporary gospel": "gospel",
    "traditional black gospel": "gospel",
    "brazilian popular": "musica popular brasileira",
    "broadway theatre": "musical theatre",
    "musicals": "musical theatre",
}
# A compound is a kind of its last words ("indie rock" is rock), and of these first words.
_LEADING = {"indie", "alternative", "latin", "country", "folk", "blues", "jazz", "punk", "reggae"}
_FALSE_FRIENDS = {"new jack swing", "western swing", "post disco", "post britpop", "anti folk"}
_PARENTS = {
    "electronic": "house|techno|trance|psytrance|electro|electronica|edm|idm|dubstep|breakbeat"
    "|drum and bass|downtempo|jungle|hardstyle|big beat|synthwave|eurodance|future bass",
    "hip hop": "rap|trap|drill|crunk|horrorcore",
    "classical": "baroque|opera|chamber music",
    "jazz": "bebop|hard bop|post bop|dixieland|third stream|big band",
    "metal": "metalcore|deathcore|djent",
    "pop": "synthpop|electropop|europop|hyperpop|pop rock",
    "latin": "reggaeton|salsa|bachata|merengue|cumbia",
    "soundtrack": "film score",
    "christian music": "worship|christian rock|christian hip hop|christian alternative rock",
}
_PARENT_OF = {child: parent for parent, kinds in _PARENTS.items() for child in kinds.split("|")}
_LIST = re.compile(r"[,;/|]")
_LONGEST_WORDS = 4


def genre_key(text: str) -> str:
    words = " ".join(re.findall(r"(?:[^\W_]|&)+", re.sub(r"['’]s\b", "s", folded(text))))
    words = _RESPELL.sub(lambda found: _RESPELT[(found.lastindex or 1) - 1], words)
    return _SAME.get(words, words)


class Genres:
    """The genres that a model can name, by number."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = list(names)
        self.keys = [genre_key(name) for name in names]
        self._numbers = {key: number for number, key in enumerate(self.keys)}
        self.kinds = [frozenset(self._broader(key)) for key in self.keys]  # each with its parents

    def of_tag(self, tag: str) -> list[int]:
        """The genres in a tag as people write it, such as "Indie Dance / Nu Disco"."""
        keys = [genre_key(tag)]
        if keys[0] not in self._numbers:
            keys = [genre_key(part) for part in _LIST.split(tag)]
        found: list[int] = []
        for key in keys:
            whole = self._number(key)
            found += self.named(key) if whole is None else [whole]
        return list(dict.fromkeys(found))

    def named(self, text: str) -> list[int]:
        """The genres that a phrase names, each by its longest name."""
        words, found, start = genre_key(text).split(), [], 0
        while start < len(words):
            for end in range(min(len(words), start + _LONGEST_WORDS), start, -1):
                phrase = " ".join(words[start:end])
                # Among other words, "world" is only a word.
                if phrase != "world" and (number := self._number(phrase)) is not None:
                    found.append(number)
                    break
            start = end
        return found

    def _number(self, key: str) -> int | None:
        return self._numbers.get(_SAME.get(key, key))

    def _broader(self, key: str) -> Iterator[int]:
        words = key.split()
        phrases = [key]
        if key not in _FALSE_FRIENDS:
            phrases += [" ".join(words[start:]) for start in range(1, len(words))]
        phrases += [words[0]] * (words[0] in _LEADING)
        phrases += [_PARENT_OF[phrase] for phrase in phrases if phrase in _PARENT_OF]
        return (self._numbers[phrase] for phrase in phrases if phrase in self._numbers)
