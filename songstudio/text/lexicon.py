"""The pronouncing dictionary of the gruut-lang-en package."""

import re
import sqlite3
from bisect import bisect_left, bisect_right
from contextlib import closing
from enum import StrEnum
from functools import cache
from typing import NamedTuple

from gruut_lang_en import get_lang_dir


class Role(StrEnum):
    """A part of speech, under the dictionary's name for it."""

    NOUN = "gruut:NN"
    VERB = "gruut:VB"
    ADJECTIVE = "gruut:JJ"


class _Page(NamedTuple):
    usual: dict[str, str]
    by_role: dict[str, dict[str, str]]


def is_known(plain_word: str) -> bool:
    return plain_word in _page(plain_word[:1]).usual


def look_up(plain_word: str, role: Role | None = None) -> str | None:
    """Phonemes with spaces between them and stress marks on the vowels, as in "ə m ˈeɪ z"."""
    page = _page(plain_word[:1])
    if role and (found := page.by_role.get(plain_word, {}).get(role)):
        return found
    return page.usual.get(plain_word)


def words_like(pattern: str) -> list[str]:
    """The words that have these letters, and any one for each star. It starts with a letter."""
    letters = pattern.replace("*", "[a-z]")
    return re.findall(f"\n({letters})(?=\n)", _rows(pattern[0], len(pattern)))


def has_roles(plain_word: str) -> bool:
    """Whether the part of speech can change the sound, as it does for "record"."""
    return plain_word in _page(plain_word[:1]).by_role


def open_database() -> sqlite3.Connection:
    uri = (get_lang_dir() / "lexicon.db").as_uri() + "?immutable=1"
    return sqlite3.connect(uri, uri=True)


@cache
def _rows(initial: str, length: int) -> str:
    """The words of one first letter and length, a row each, for one quick search."""
    words = sorted(word for word in _page(initial).usual if len(word) == length)
    return "\n".join(["", *words, ""])


@cache
def _page(initial: str) -> _Page:
    """The words that start with one letter.

    The table has no index, but its ids run in order of first letter. Each page is read through a
    connection of its own, so that threads and forked processes share none.
    """
    with closing(open_database()) as database:

        def initial_at(row_id: int) -> str:
            query = "SELECT word FROM word_phonemes WHERE id = ?"
            return database.execute(query, (row_id,)).fetchone()[0][0]

        [(last_id,)] = database.execute("SELECT max(id) FROM word_phonemes")
        ids = range(1, last_id + 1)
        span = [find(ids, initial, key=initial_at) for find in (bisect_left, bisect_right)]
        rows = "FROM word_phonemes WHERE id > ? AND id <= ?"
        # As one row: after each, the thread would have to wait for the interpreter again.
        columns = ", ".join(
            f"ifnull(group_concat({c}, char(10)), '')" for c in ("word", "phonemes")
        )
        query = f"SELECT {columns} FROM (SELECT * {rows} ORDER BY id DESC)"
        found: tuple[str, str] = database.execute(query, span).fetchone()
        words, sounds = (column.splitlines() for column in found)
        page = _Page(dict(zip(words, sounds, strict=True)), {})  # a word's first row wins
        query = f"SELECT word, role, phonemes {rows} AND role != '' ORDER BY id"
        for word, role, phonemes in database.execute(query, span):
            page.by_role.setdefault(word, {}).setdefault(role, phonemes)
    return page
