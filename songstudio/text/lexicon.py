"""The pronouncing dictionary of the gruut-lang-en package."""

import sqlite3
from contextlib import closing
from enum import StrEnum
from functools import cache

from gruut_lang_en import get_lang_dir


class Role(StrEnum):
    """A part of speech, under the dictionary's name for it."""

    NOUN = "gruut:NN"
    VERB = "gruut:VB"
    ADJECTIVE = "gruut:JJ"


def is_known(plain_word: str) -> bool:
    return plain_word in _entries()


def look_up(plain_word: str, role: Role | None = None) -> str | None:
    """Phonemes with spaces between them and stress marks on the vowels, as in "ə m ˈeɪ z"."""
    if role and (found := _entries_by_role().get((plain_word, role))):
        return found
    return _entries().get(plain_word)


def has_roles(plain_word: str) -> bool:
    """Whether the part of speech can change the sound, as it does for "record"."""
    return any((plain_word, role) in _entries_by_role() for role in Role)


@cache
def _entries() -> dict[str, str]:
    # The table has no index, so it is read once. Two long strings arrive faster than many rows.
    [(words, phonemes)] = _query(
        "SELECT group_concat(word, '|'), group_concat(phonemes, '|') "
        "FROM word_phonemes WHERE pron_order = 0"
    )
    return dict(zip(words.split("|"), phonemes.split("|"), strict=True))


@cache
def _entries_by_role() -> dict[tuple[str, str], str]:
    rows = _query(
        "SELECT word, role, phonemes FROM word_phonemes WHERE role != '' ORDER BY id DESC"
    )
    return {(word, role): phonemes for word, role, phonemes in rows}


def _query(sql: str) -> list[tuple[str, ...]]:
    uri = (get_lang_dir() / "lexicon.db").as_uri() + "?immutable=1"
    with closing(sqlite3.connect(uri, uri=True)) as database:
        return database.execute(sql).fetchall()
