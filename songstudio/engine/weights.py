"""Every hand-set number that steers how a melody is planned, drawn and chosen.

Costs and rewards are in nats, so 0.7 halves or doubles a choice's chance. All else is learnt: by
the network, or by the plan model in `plan/model.py`. These were tuned by reading and measuring
songs for the valid split's lyrics, and no program makes them.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Weights:
    # The plan
    most_syllables_a_second: float = 4.6  # over a whole line, which then still has a breath
    breath_s: float = 0.4
    bars_temperature: float = 0.5  # people's lines are less regular than they sound
    start_temperature: float = 0.7
    level_temperature: float = 1.0  # for a section's height
    rise_temperature: float = 0.5  # for a line's height in its section
    ending_temperature: float = 0.7
    parent_temperature: float = 0.35
    echo_rewards: tuple[float, ...] = (0.5, 0.0, 0.0, 0.0)  # rhythm, varied, close and same
    standard_echo_rewards: tuple[float, ...] = (0.5, 0.0, 1.0, 1.0)  # standards repeat more
    chords_will_agree: float = 0.7  # from -1 to 1, for two lines whose chords can be made the same
    worn_tune_cost: float = 0.8  # for new words on a tune, by the square of its repeats so far
    crowding_cost: float = 2.0  # for each eighth that a start takes from a line's time to be sung
    uneven_section_cost: float = 2.5  # for an even number of bars that is no multiple of four
    empty_bar_cost: float = 2.0  # for each bar past `most_idle_bars` that a line cannot fill
    crowded_bar_cost: float = 6.0  # for each bar that a line lacks, at the song's pace
    breath_bars: float = 0.4  # from a line's last note to the next line, where there is room
    odd_start_cost: float = 3.5  # for a line of two bars or more that starts in an even bar
    same_bars_reward: float = 3.0  # for a line of a repeat that starts where one of its source does
    short_section_cost: float = 20.0  # for too few bars to hold the words of its repeats
    fewest_words: float = 0.6  # the share of a section's syllables that can still fill its bars
    least_chorus_lift: float = 0.2  # above the verse, as a share of the song's range
    mood_tempo: float = 3.0  # for each doubling of the tempo, at the brightest mood
    brightest_minor: float = -0.15  # the mood, from -1 to 1, above which a song is in major
    tempos_bpm: tuple[float, float] = (60, 160)
    ballad_bpm: float = 72

    # Each note
    overstatement: float = 2.5  # of how a song's character differs from its style's usual one
    temperatures: tuple[float, float, float] = (0.65, 1.0, 1.5)  # by adventure: 0, 0.5 and 1
    pitch_temperature: float = 0.8  # times that: cooler pitches read better, but not rhythms
    retry_temperature: float = 0.2  # added each time that a line is tried again
    unlikely: float = 6.0  # a choice this far below the best is never drawn
    length_shares: tuple[float, float] = (0.3, 0.85)  # the quantiles that lengths are drawn between
    shortest_note_s: float = 0.1
    stress_costs: tuple[float, float] = (0.9, 1.7)  # times `scansion.fit`: freely, and in an echo
    off_start_cost: float = 1.5  # for each sixteenth from the planned start
    follow_reward: float = 1.5  # for keeping to the parent's onset or pitch, in a close echo
    chord_beat_reward: float = 4.0  # for a syllable with a chord over it, on a strong beat
    off_chord_cost: float = 0.4  # under a chord that is written over the words
    last_off_chord_cost: float = 1.0  # for a line's last note
    closing_off_chord_cost: float = 9.0  # for a section's
    clash_cost: float = 4.0  # for G over E major, or E over Csus4
    borrowed_tone_reward: float = 1.0  # for the G sharp of that E major, which gives it its colour
    ending_reward: float = 8.0  # for closing a section on the planned note
    far_from_ending_cost: float = 0.6  # a semitone past a tone, for the note before that
    landing_reward: float = 3.0  # for singing that note while a chord that holds it sounds
    over_octave_cost: float = 30.0
    reach_margin: float = 1.5  # semitones that a tune may go past its character's range, each way
    overreach_cost: float = 1.0  # a semitone, outside the range of the song's character
    melisma_leap_cost: float = 2.5  # for a syllable that is held over more than a major third
    weak_melisma_cost: float = 1.0  # on a syllable like "the"
    needless_melisma_cost: float = 1.5  # in a line far shorter than its parent, or longer
    idle_bars: float = 1.25  # a line that leaves more before the next holds its last note
    shun_cost: float = 5.0  # for an earlier take's pitch, each time that a line is tried again

    # Each line: faults, of which the candidate with the least is kept
    character_fault: float = 0.02  # for `Habits.distance`
    most_melisma: float = 0.15  # shares of the notes: singers' are higher, but seem fussy on paper
    most_chromatic: float = 0.025
    echo_fault: float = 5.0  # for the share of its parent's tune or rhythm that a line lacks
    height_fault: float = 0.5  # a semitone, past the first
    slight_misfit: float = 0.6  # nats, for one syllable against its rhythm
    repeat_faults: float = 0.6  # the most misfit, for a tune to be copied to new words
    most_repeated: float = 0.4  # the share of moves that may stay on their pitch
    longest_drone: int = 4  # notes on one pitch, or swinging between two
    most_idle_bars: float = 1.5  # from a line's last note to the next line
    held_quarters: float = 2.0  # that a line's last note should last


WEIGHTS = Weights()

# For each of `ranker.line_faults`. They are set by hand too. Their first values came from a
# regression on model-labelled rankings of candidates, and those rankings were not kept.
LINE_FAULTS = {
    "surprise": 0.06,  # for each of the network's nats
    "scansion": 0.12,  # for each nat by which the words fit their rhythm less well
    "weak syllables": 0.3,
    "broken phrases": 0.6,
    "stalls": 0.45,
    "misfit": 0.6,
    "leaps": 0.2,
    "closing": 0.4,
    "repeated pitches": 4.0,
    "drone": 0.3,
    "zigzag": 1.0,
    "narrow": 0.13,
    "timing": 0.65,
}
