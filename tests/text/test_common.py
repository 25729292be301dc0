import pytest

from songstudio.text import Rhyme, find_rhymes, parse_line
from songstudio.text.decency import is_profane, is_slur


def rhymes_for(text, **options):
    return {each.text: each for each in find_rhymes(parse_line(text)[0], **options)}


def test_rhymes_have_their_length_and_kind_and_common_words_come_first():
    found = rhymes_for("Night,")
    assert "night" not in found and "day" not in found
    assert found["tonight"][1:] == (2, Rhyme.EXACT) and found["like"][1:] == (1, Rhyme.NEAR)
    assert list(found).index("light") < list(found).index("kite")


def test_profane_rhymes_come_only_on_request():
    assert "shit" not in rhymes_for("fit") and "shit" in rhymes_for("fit", profanity=True)


@pytest.mark.parametrize("word", ["kike-lover", "chink/gook", "f.a.g", "Gyppo’s", "spazzing"])
def test_a_slur_is_found_in_a_compound_or_with_an_ending(word):
    assert is_slur(word)


@pytest.mark.parametrize("word", ["half-assed", "crapped", "shagging", "dickheads", "hos"])
def test_so_is_profanity(word):
    assert is_profane(word)


@pytest.mark.parametrize(
    "word",
    [
        "class",
        "butter",
        "spice",
        "raccoon",
        "homes",
        "who're",
        "shenanigans",
        "Honky-tonk",
        "hi ho",
    ],
)
def test_ordinary_words_are_not_taken_for_bad_ones(word):
    assert not is_profane(word) and not is_slur(word)
