# ruff: noqa: SIM905

from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from songstudio.song import Line, Link, Note, SongError, Stress
from songstudio.text import is_known, is_weak, parse_line, plain, respell, word_from_syllables
from songstudio.text.guessing import guess
from songstudio.text.sounds import VOWELS

seeded = settings(derandomize=True, deadline=None, max_examples=300, database=None)
scraps = st.text("aeiouystrlnwxAB19'’-.,&$æéßİ愛😀", min_size=1, max_size=9)


def word(text):
    (only,) = parse_line(text)
    return only


def split(word):
    return "|".join(syllable.text for syllable in word.syllables)


def stresses(word):
    return "".join(str(int(syllable.stress)) for syllable in word.syllables)


def sound(word):
    return ".".join("".join(syllable.phonemes) for syllable in word.syllables)


@pytest.mark.parametrize(
    "expected",
    """
    A|maz|ing, a|way o|ver nev|er ba|by fa|ther lit|tle pick|le hap|py run|ning fall|ing
    with|out in|side re|mem|ber sun|shine heart|ache some|thing safe|ly Christ|mas ev|ery ev|'ry
    eve|ning a|round for|ev|er mil|lion rain|y par|ty lis|ten tum|bling fire hour de|sire high|er
    lov|in' mak|in’ did|n't Don’t heav'n o'er what|e'er woah try|na ooooh Sooooo ca|fé na|ïve
    “Hel|lo!” TO|NIGHT T|V zor|blax col|our well-|known moth|er-|in-|law la-|la-|la a.|m.
    L-|O-|V-|E yes/|no wait—|now 2 12 1st &
    """.split(),
)
def test_spelling_splits_naturally_and_survives(expected):
    typed = expected.replace("|", "")
    assert (word(typed).text, split(word(typed))) == (typed, expected)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("7,", "sev|en,"),
        ("21st", "twen|ty|first"),
        ("1905", "nine|teen|oh|five"),
        ("2004", "two|thou|sand|four"),
        ("1,000,000", "one|mil|lion"),
        ("'80s", "'eigh|ties"),
        ("$5", "five|dol|lars"),
        ("3:05", "three|oh|five"),
        ("3am", "3|a|m"),
        ("Mr.", "Mis|ter."),
        ("fi-re", "fi|re"),
        ("Ev-e-ry,", "Ev|e|ry,"),
        ("some-thing", "some|thing"),
        ("mem-ory", "mem|ory"),
        ("any-more", "an|y-|more"),
    ],
)
def test_numbers_abbreviations_and_typed_hyphens(typed, expected):
    assert (word(typed).text, split(word(typed))) == (typed, expected)


def test_stress_is_lexical_except_on_weak_words():
    words = parse_line("The rain of tomorrow, sunshine")
    assert [stresses(w) for w in words] == ["0", "1", "0", "010", "12"]
    assert [is_weak(w) for w in words] == [True, False, True, False, False]


def test_neighbours_tell_noun_from_verb():
    words = parse_line("I record the record")
    assert (stresses(words[1]), stresses(words[3])) == ("01", "10")
    words = parse_line("a tear will tear")
    assert (sound(words[1]), sound(words[3])) == ("tɪɹ", "tɛɹ")


def test_marks_that_stand_alone_survive():
    line = Line(parse_line("  … wait — for\u00a0me 👩‍🎤 "))
    assert line.text == "… wait — for me 👩‍🎤"
    assert [s.text for s in line.syllables] == ["… wait —", "for", "me 👩‍🎤"]


def test_other_scripts_are_refused_or_left_silent():
    with pytest.raises(SongError, match="звезда"):
        parse_line("my звезда")
    assert [sound(w) for w in parse_line("my звезда", strict=False)] == ["maɪ", ""]


@pytest.mark.parametrize(
    ("typed", "key"),
    [
        ("Don’t,", "don't"),
        ("(Café)", "cafe"),
        ("fi-re", "fire"),
        ("Well-known", "well-known"),
        ("lovin'", "lovin"),
        ("me —", "me"),
        ("…", ""),
    ],
)
def test_plain(typed, key):
    assert plain(typed) == key


def test_is_known():
    assert is_known("don't")
    assert not is_known("zorblax")


@pytest.mark.parametrize(
    ("pieces", "sounds", "stress"),
    [
        ("ev|'ry", "ɛv.ɹi", "10"),
        ("ev|e|ry", "ɛv.ə.ɹi", "100"),
        ("heav'n", "hɛvn", "1"),
        ("bless|ed", "blɛs.ɪd", "10"),
        ("fi|re", "faɪ.ɚ", "10"),
        ("glo|rious", "ɡlɔ.ɹjəs", "10"),
        ("lo|o|ove", "lʌ.ʌ.ʌv", "100"),
        ("aw|ay!", "ə.weɪ", "01"),
        ("im", "aɪm", "0"),
        ("thats", "ðæts", "0"),
    ],
)
def test_a_given_split_gets_fitting_sounds(pieces, sounds, stress):
    given_word = word_from_syllables(pieces.split("|"))
    assert (split(given_word), sound(given_word), stresses(given_word)) == (pieces, sounds, stress)


@pytest.mark.parametrize(
    ("typed", "spec", "pieces", "sounds", "stress"),
    [
        ("Fire,", "fi-re", "Fi|re,", "faɪ.ɚ", "10"),
        ("record", "re-CORD", "re|cord", "ɹɪ.kɔɹd", "01"),
        ("power", "power", "power", "paʊɹ", "1"),
        ("the", "THEE", "the", "ði", "1"),
        ("read", "red", "read", "ɹɛd", "1"),
        ("Nike", "NIGH-key", "Ni|ke", "naɪ.ki", "10"),
        ("愛", "ah-ee", "ah|ee", "ɑ.i", "10"),
    ],
)
def test_respell(typed, spec, pieces, sounds, stress):
    new = respell(parse_line(typed, strict=False)[0], spec)
    assert (new.text, new.custom) == (typed, True)
    assert (split(new), sound(new), stresses(new)) == (pieces, sounds, stress)


def test_respell_keeps_links_and_can_stress_a_weak_word():
    line = Line(parse_line("the")).with_notes([Note(0, 480, 60)], [Link(0)])
    new = respell(line.words[0], "THE")
    assert (new.syllables[0].link, new.syllables[0].stress) == (Link(0), Stress.PRIMARY)
    assert not is_weak(new)


@pytest.mark.parametrize("spec", ["", "--", "さくら", "la" * 200])
def test_respell_refuses_what_cannot_be_sung(spec):
    with pytest.raises(SongError, match="cannot be sung"):
        respell(word("fire"), spec)


def has_one_vowel_or_no_sound(syllable):
    return not syllable.phonemes or sum(p in VOWELS for p in syllable.phonemes) == 1


@seeded
@given(st.lists(scraps, max_size=4))
def test_any_line_gives_back_its_text(tokens):
    line = Line(parse_line(" ".join(["la", *tokens]), strict=False))
    assert line.text == " ".join(["la", *tokens])
    assert all(map(has_one_vowel_or_no_sound, line.syllables))


@seeded
@given(st.lists(scraps, min_size=1, max_size=5))
def test_any_pieces_are_kept(pieces):
    syllables = word_from_syllables(pieces).syllables
    assert [syllable.text for syllable in syllables] == pieces
    assert all(map(has_one_vowel_or_no_sound, syllables))


@seeded
@given(scraps, st.lists(st.text("abeoTR", min_size=1, max_size=4), min_size=1, max_size=4))
def test_any_respelling_has_the_syllables_asked_for(typed, pieces):
    assert len(respell(word_from_syllables([typed]), "-".join(pieces)).syllables) == len(pieces)


def test_threads_guess_alike():
    names = [f"zor{a}bl{b}x" for a in "aeiou" for b in "aeiou"] * 8
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(guess, names)) == [guess(name) for name in names]
