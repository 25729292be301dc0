import pytest

from songstudio.song import Line
from songstudio.text import Rhyme, parse_line, rhyme_letters, rhymes


@pytest.mark.parametrize(
    ("pair", "expected"),
    [
        ("Night, night", Rhyme.SAME),
        ("tonight light", Rhyme.EXACT),
        ("fire higher", Rhyme.EXACT),
        ("ocean motion", Rhyme.EXACT),
        ("love of", Rhyme.EXACT),
        ("sunshine mine", Rhyme.EXACT),
        ("time mind", Rhyme.NEAR),
        ("eyes sky", Rhyme.NEAR),
        ("baby crazy", Rhyme.NEAR),
        ("lovin' nothing", Rhyme.NEAR),
        ("memory free", Rhyme.NEAR),
        ("time light", Rhyme.NONE),
        ("car door", Rhyme.NONE),
        ("walking singing", Rhyme.NONE),
        ("愛 空", Rhyme.NONE),
    ],
)
def test_rhymes(pair, expected):
    a, b = parse_line(pair, strict=False)
    assert rhymes(a, b) is rhymes(b, a) is expected


def test_letters_follow_last_words():
    texts = ["one more night", "in the rain", "", "leave a light!", "for the train —", "orange"]
    assert rhyme_letters([Line(parse_line(t)) for t in texts]) == ["A", "B", "", "A", "B", "C"]


def test_letters_go_on_after_z():
    lines = [Line(parse_line(chr(0x4E00 + n), strict=False)) for n in range(28)]
    assert rhyme_letters(lines)[-3:] == ["Z", "AA", "AB"]
