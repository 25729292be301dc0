"""How each style tends to go. Tempos, pace and schemes follow the training songs."""

from dataclasses import dataclass

from songstudio.song import Style


@dataclass(frozen=True)
class Habits:
    tempos_bpm: tuple[int, int]  # for the darkest words and the brightest
    minor_below: float  # the mood, from -1 to 1, under which a song is in minor
    two_bar_syllables: tuple[float, float]  # a song draws its most for two bars of 4/4 from these
    pace_follows_tempo: bool  # whether a faster song sings fewer syllables a bar
    foreign_note_cost: float  # in nats, for a pitch outside the key
    most_repeated: float  # the share of a line's notes that may repeat the last one's pitch
    rhythm_heat: float  # below 1, onsets are drawn more safely than pitches
    longest_wait: float  # bars from a line's last onset to the next line
    stress_cost: float  # in nats, for a word stressed against the beat
    # Four-line stanzas, with weights. A repeated letter repeats that line's tune, A' varies it,
    # and a small letter takes only its rhythm.
    schemes: dict[str, float]


HABITS = {
    Style.POP: Habits(
        tempos_bpm=(78, 138),
        minor_below=-0.2,
        two_bar_syllables=(10.0, 14.0),
        pace_follows_tempo=True,
        foreign_note_cost=1.0,
        most_repeated=0.6,
        rhythm_heat=1.0,
        longest_wait=2.0,
        stress_cost=0.6,
        schemes={
            "A B A C": 2,
            "A B A' C": 3,
            "A B A B'": 1,
            "A B A' B'": 2,
            "A A' B C": 3,
            "A A B A'": 1,
            "A A' B A'": 1,
            "A a B A'": 1,
        },
    ),
    Style.STANDARD: Habits(
        tempos_bpm=(84, 150),
        minor_below=-0.55,
        two_bar_syllables=(6.5, 10.0),
        pace_follows_tempo=False,
        foreign_note_cost=0.2,
        most_repeated=0.4,
        rhythm_heat=0.9,
        longest_wait=2.0,
        stress_cost=1.2,
        schemes={
            "A B A B": 2,
            "A B A B'": 3,
            "A B A C": 2,
            "A a B A": 1,
            "A A B A": 2,
            "A A B B'": 1,
            "A a A B": 1,
        },
    ),
    Style.HYMN: Habits(
        tempos_bpm=(88, 120),
        minor_below=-0.55,
        two_bar_syllables=(9.5, 13.5),
        pace_follows_tempo=False,
        foreign_note_cost=0.7,
        most_repeated=0.45,
        rhythm_heat=0.8,
        longest_wait=0.9,
        stress_cost=1.5,
        schemes={
            "A B A B": 1,
            "A B A B'": 3,
            "A a A a": 3,
            "A B A b": 2,
            "A A B A": 1,
            "A a A' a": 1,
        },
    ),
}
