import pytest

from songstudio.audio import wordless_notes
from songstudio.audio.voice.phrases import Sung, Tone, entries
from songstudio.audio.voice.spelling import spell
from songstudio.song import Line, Link, Note, Stress, Syllable, Word
from tests.audio.voice.stand_in import song_of, sung_line


def test_a_repeated_line_is_the_same_phrase_and_an_edit_changes_only_its_own():
    lines = [sung_line("see the sun", [60, 62, 64], start) for start in (480, 1920, 3360)]
    song = song_of(*lines, bpm=97)
    before = [entry.phrase for entry in entries(song)]
    assert len(set(before)) == 1
    moved = sung_line("see the sun", [60, 62, 64], 2040, length=360)
    after = [entry.phrase for entry in entries(song.with_lines({1: moved}))]
    assert [old == new for old, new in zip(before, after, strict=True)] == [True, False, True]


def test_melismas_elisions_and_loose_ends():
    line = sung_line("sea of ice now", [60, 62, 64, 65], links=[(0, 2), (2, 1), (2, 1), None])
    [entry] = entries(song := song_of(line))
    assert [sung.tones for sung in entry.phrase.syllables] == [
        (Tone(0, 0.5, 60), Tone(0.5, 1, 62)),
        (Tone(1, 1.25, 64),),
        (Tone(1.25, 1.5, 64),),
    ]
    assert (entry.start_s, set(entry.notes), wordless_notes(song)) == (0.5, {*line.notes[:3]}, 1)


def test_the_songs_own_phonemes_are_sung_and_a_word_without_any_is_played():
    mine = Word("read", (Syllable("read", Stress.PRIMARY, ("ɹ", "ɛ", "d"), Link(0)),), custom=True)
    unknown = Word("空", (Syllable("空", link=Link(1)),))
    [entry] = entries(song_of(Line((mine, unknown), (Note(0, 480, 60), Note(480, 480, 62)))))
    assert [sung.phonemes for sung in entry.phrase.syllables] == [("ɹ", "ɛ", "d")]


def test_endless_lines_are_cut_up_and_impossible_pitches_change_octave():
    song = song_of(sung_line("la " * 80, [0, 127] * 40, length=120))
    phrases = [entry.phrase for entry in entries(song)]
    assert [len(phrase.syllables) for phrase in phrases] == [32, 32, 16]
    assert {sung.tones[0].pitch for sung in phrases[0].syllables} == {36, 79}
    assert entries(song_of(sung_line("la", [60], length=480 * 1000))) == []


@pytest.mark.parametrize(
    ("phonemes", "american", "british"),
    [
        ("ɔ n", "ˈɔːn", "ˈɒn"),
        ("t͡ʃ ɚ t͡ʃ", "tʃˈɜːtʃ", "tʃˈɜːtʃ"),
        ("h ɑ t", "hˈɑːt", "hˈɒt"),
        ("k ɑ ɹ", "kˈɑːɹ", "kˈɑːɹ"),
    ],
)
def test_phonemes_are_spelt_as_the_voice_learnt_them(phonemes, american, british):
    sung = Sung(tuple(phonemes.split()), Stress.PRIMARY, True, ())
    assert ["".join(spell(sung, accent)[:3]) for accent in (True, False)] == [american, british]
