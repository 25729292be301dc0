import io
import zipfile

import pytest

from songstudio.formats import read_bytes
from songstudio.song import Key, Meter, Tempo
from tests.formats.making import shown, timed

FORWARD = '<barline location="left"><repeat direction="forward"/></barline>'
BACK = '<barline><repeat direction="backward"/></barline>'


def note(step, *verses, beats=1, extra=""):
    """A trailing hyphen opens a word, and a leading one closes it."""
    lyrics = ""
    for number, text in enumerate(verses, 1):
        if text:
            kind = "begin" if text.endswith("-") else "end" if text.startswith("-") else "single"
            lyrics += f'<lyric number="{number}"><syllabic>{kind}</syllabic>'
            lyrics += f"<text>{text.strip('-')}</text></lyric>"
    pitch = f"<pitch><step>{step}</step><octave>4</octave></pitch>" if step else "<rest/>"
    return f"<note>{pitch}<duration>{6 * beats}</duration>{extra}{lyrics}</note>"


def ending(number, content):
    mark = '<barline><ending number="{}" type="{}"/></barline>'
    return mark.format(number, "start") + content + mark.format(number, "stop")


def score(*bars, beats=1, more=""):
    start = f"<attributes><divisions>6</divisions><time><beats>{beats}</beats>"
    start += f"<beat-type>4</beat-type></time>{more}</attributes>"
    body = "".join(f"<measure>{start * (i == 0)}{bar}</measure>" for i, bar in enumerate(bars))
    return f'<score-partwise><part id="P1">{body}</part></score-partwise>'.encode()


def opened(*bars, track=None, **options):
    return read_bytes(score(*bars, **options), "tune.musicxml", track)


def steps(song):
    return "".join("C D EF G A B"[note.pitch % 12] for note in song.notes)


def test_ties_make_one_note_and_wordless_notes_a_melisma():
    tied = note("D", extra='<tie type="stop"/>')
    song = opened(note("C", "o-"), note("D"), tied, note("E", "-ver"), note("F"), note("")).song
    assert shown(song) == ["o_-ver_"]
    assert timed(song)[1] == (480, 960, 62)


@pytest.mark.parametrize("text", ["to a", "to‿a", "to</text><elision/><text>a"])
def test_elisions_share_a_note(text):
    (line,) = opened(note("C", text), note("D", "star")).song.lines
    assert [(s.text, s.link.first_note) for s in line.syllables] == [
        ("to", 0),
        ("a", 0),
        ("star", 1),
    ]


def test_a_grace_note_is_named_and_hands_its_word_on():
    result = opened(note("B", "oh", beats=0, extra="<grace/>") + note("C"), note("D", "my"))
    assert (steps(result.song), shown(result.song)) == ("CD", ["oh my"])
    assert result.notices == ("Left out: 1 grace note.",)


def test_each_turn_of_a_repeat_sings_its_verse_and_takes_its_ending():
    first, second = ending(1, note("D", "high") + BACK), ending(2, note("E", "low"))
    song = opened(FORWARD + note("C", "1. Sun", "2. Moon"), first, second).song
    assert (steps(song), shown(song)) == ("CDCE", ["Sun high", "Moon low"])
    assert [section.name for section in song.sections] == ["Verse 1", "Verse 2"]


@pytest.mark.parametrize("sign", ["", BACK])
def test_every_verse_is_sung_and_shares_the_refrain(sign):
    refrain = [note("G", word) for word in ("row", "us", "all", "home")]
    song = opened(
        note("C", "Red", "Gold", "Grey"), note("D", "sky", "", "sea"), *refrain, sign + note("")
    ).song
    assert shown(song) == [
        "Red sky row us all home",
        "Gold_ row us all home",
        "Grey sea row us all home",
    ]


@pytest.mark.parametrize(
    ("marks", "expected"),
    [
        ({1: 'fine="yes"', 3: 'dacapo="yes"'}, "CDEFCD"),
        ({1: 'segno="s"', 2: 'tocoda="c"', 3: 'dalsegno="s"', 4: 'coda="c"'}, "CDEFDEG"),
    ],
)
def test_jumps_are_followed(marks, expected):
    bars = [
        note(step) + (f"<sound {marks[i]}/>" if i in marks else "")
        for i, step in enumerate("CDEFG")
    ]
    assert steps(opened(*bars).song) == expected


def printed(mark):
    content = mark if mark.startswith("<") else f"<words>{mark}</words>"
    return f"<direction><direction-type>{content}</direction-type></direction>"


SEGNO, CODA = printed("<segno/>"), printed("<coda/>")
C, D, E, F, G = map(note, "CDEFG")


@pytest.mark.parametrize(
    ("bars", "expected"),
    [
        ((C, D + printed("Fine"), E + printed("D.C. al Fine")), "CDECD"),
        ((C, SEGNO + D + printed("To Coda"), E + printed("D.S. al Coda"), CODA + F), "CDEDF"),
        ((C, SEGNO + D + CODA, E + printed("Dal Segno"), CODA + FORWARD + F + BACK), "CDEDFF"),
        ((C, CODA + D + printed("Da Capo"), CODA + E), "CDCE"),
        ((C + printed("fine and slow"), D + printed("D.C.")), "CDCD"),
        ((FORWARD + C, FORWARD + D + BACK, E + BACK, F), "CDDECDDEF"),
        ((FORWARD + C, FORWARD + D + BACK, ending(1, E + BACK), ending(2, F)), "CDDECDDF"),
        ((FORWARD + C, FORWARD + D, ending(1, E + BACK), ending(2, F), G + BACK), "CDEDFG" * 2),
        ((FORWARD + C, ending(1, D + BACK), FORWARD + ending(2, E), F + BACK), "CDCEFEF"),
        ((C + BACK, D + BACK), "CCDD"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_printed_jumps_and_repeats_inside_repeats_are_followed(bars, expected):
    result = opened(*bars)
    assert steps(result.song) == expected
    assert "D." not in " ".join(result.notices)


def test_a_da_capo_is_taken_once_for_each_verse():
    refrain = [note("G", word) for word in ("row", "us", "all", "home")]
    verse = note("C", "Red", "Gold", "Grey") + printed("D.C. al Fine")
    song = opened(*refrain[:-1], refrain[-1] + printed("Fine"), verse).song
    assert steps(song) == "GGGGC" * 3 + "GGGG"


def test_markings_are_named_in_one_line_and_slashes_are_not_notes():
    marks = "<notations><slur/><fermata/><articulations/><ornaments/></notations>"
    slash = note("B", extra="<notehead>slash</notehead>")
    result = opened(printed("<wedge/>") + note("C", extra=marks), slash, D)
    assert timed(result.song) == [(0, 480, 60), (960, 480, 62)]
    assert result.notices == (
        "Left out: dynamics, articulations, ornaments, fermatas, spoken or slash notes, slurs.",
    )


@pytest.mark.parametrize(
    ("declared", "saved", "word"),
    [
        ("Shift_JIS", "cp932", "そら①"),
        ("EUC-KR", "euc_kr", "별"),
        ("GB2312", "gb2312", "星"),
        ("UTF-16", "utf-16", "café’s"),
        ("UTF-16", "utf-8", "café’s"),
        ("UTF-8", "utf-16", "café’s"),
        ("UTF-8", "cp1252", "café’s"),
    ],
)
def test_a_score_opens_in_the_encoding_that_it_declares_or_was_saved_in(declared, saved, word):
    text = f'<?xml version="1.0" encoding="{declared}"?>' + score(note("C", word)).decode()
    assert shown(read_bytes(text.encode(saved), "a.xml").song) == [word]


def test_a_pickup_ends_on_a_bar_line_in_every_verse():
    song = opened(note("C", "a", "the"), note("D", "star", "moon", beats=3), beats=3).song
    assert [start for start, _, _ in timed(song)] == [960, 1440, 3840, 4320]
    assert song.meters == (Meter(3, 4),)


@pytest.mark.parametrize(
    ("content", "symbol"),
    [
        ("<kind>half-diminished</kind>", "Bbm7b5"),
        ('<kind text="Maj7">major-seventh</kind><bass><bass-step>D</bass-step></bass>', "BbMaj7/D"),
        ("<kind>dominant</kind>{9,-1}", "Bb7(b9)"),
        ("<kind>suspended-fourth</kind>{7,0}", "Bb7sus4"),
        ("<kind>none</kind>", "N.C."),
    ],
)
def test_chord_symbols_are_timed_and_locked(content, symbol):
    content = content.replace("{", "<degree><degree-value>").replace(
        "}", "</degree-alter></degree>"
    )
    root = "<root><root-step>B</root-step><root-alter>-1</root-alter></root>"
    harmony = root + content.replace(",", "</degree-value><degree-alter>") + "<offset>3</offset>"
    (chord,) = opened(note("C"), f"<harmony>{harmony}</harmony>" + note("D")).song.chords
    assert (chord.start_tick, chord.symbol, chord.locked) == (720, symbol, True)


def test_the_voice_with_words_is_picked_and_the_other_can_be_chosen():
    bar = note("G") + "<backup><duration>6</duration></backup>"
    bar += note("C", "here", extra="<voice>2</voice>")
    assert steps(opened(bar).song) == "C"
    assert steps(opened(bar, track="1").song) == "G"


def test_a_transposing_part_opens_at_the_pitch_that_sounds():
    more = "<key><fifths>2</fifths></key><transpose><chromatic>-2</chromatic></transpose>"
    song = opened('<sound tempo="72"/>' + note("D"), more=more).song
    assert (steps(song), song.key, song.tempos) == ("C", Key(0), (Tempo(72.0),))


def test_a_timewise_score_opens():
    bars = "".join(f'<measure><part id="P1">{note(step)}</part></measure>' for step in "CE")
    assert (
        steps(read_bytes(f"<score-timewise>{bars}</score-timewise>".encode(), "a.xml").song) == "CE"
    )


def test_an_archive_with_an_ill_formed_index_opens_the_score_that_it_names():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("META-INF/container.xml", "<rootfile full-path='It's here.xml'/>")
        archive.writestr("another.xml", score(note("G")))
        archive.writestr("It's here.xml", score(note("C")))
    assert steps(read_bytes(buffer.getvalue(), "tune.mxl").song) == "C"


def test_words_beside_a_repeat_do_not_bring_the_song_round_again():
    first, second = ending(1, note("D", "high") + BACK), ending(2, note("E", "", "low"))
    song = opened(FORWARD + note("C", "Sun", "Moon"), first, second, note("F", "", "down")).song
    assert (steps(song), shown(song)) == ("CDCEF", ["Sun high", "Moon low down"])


def test_verses_are_sections_though_the_first_word_stands_before_the_repeat():
    rows = ["boats come in with all the morning tide,", "gulls go home to find their own nests."]
    verses = [note("D", *words) for words in zip(*map(str.split, rows), strict=True)]
    first = ending(1, note("") + note("C", "The") + BACK)
    bars = note("C", "The"), FORWARD + "".join(verses), first, ending(2, note(""))
    song = opened(*bars, beats=8).song
    assert [(s.name, [line.text for line in s.lines]) for s in song.sections] == [
        ("Verse 1", [f"The {rows[0]}"]),
        ("Verse 2", [f"The {rows[1]}"]),
    ]


def test_a_grace_notes_word_shares_the_main_note():
    song = opened(note("B", "a", beats=0, extra="<grace/>") + note("C", "star")).song
    assert shown(song) == ["a star"]


def test_verses_with_the_same_number_are_both_sung():
    song = opened(note("C", "Sun", "Moon").replace('number="2"', 'number="1"')).song
    assert shown(song) == ["Sun", "Moon"]


def test_words_and_print_that_are_not_sung_are_named():
    direction = "<direction><direction-type><words>D.S.</words></direction-type></direction>"
    credits = "<credit><credit-type>title</credit-type><credit-words>Tide</credit-words></credit>"
    credits += "<credit><credit-words>3. Row on</credit-words></credit>"
    data = score(note("C", "go"), note("", "hey") + direction)
    result = read_bytes(data.replace(b"<part ", credits.encode() + b"<part "), "a.xml")
    assert result.song.title == "Tide"
    assert all(text in " ".join(result.notices) for text in ("hey", "D.S.", "3. Row on"))
