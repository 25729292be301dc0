"""Every hand-set number that steers how a melody is planned, drawn and chosen.

Costs and rewards are in nats, so 0.7 halves or doubles a choice's chance. All else is learnt: by
the network, or by the plan model in `plan/model.py`. These were tuned on the valid split.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Weights:
    # The plan
    most_syllables_a_second: float = 4.6  # over a whole line, which then still has a breath
    breath_s: float = 0.4
    bars_temperature: float = 0.5  # people's lines are less regular than they sound
    start_temperature: float = 0.7
    height_temperature: float = 1.0
    ending_temperature: float = 0.7
    parent_temperature: float = 0.35
    echo_rewards: tuple[float, ...] = (0.8, 0.0, 0.5, 0.6)  # rhythm, varied, close and same
    chords_will_agree: float = 0.7  # from -1 to 1, for two lines whose chords can be made the same
    worn_tune_cost: float = 0.8  # for new words on a tune, by the square of its repeats so far
    crowding_cost: float = 3.0  # for each eighth that a start takes from a line's time to be sung
    uneven_section_cost: float = 2.5  # for an even number of bars that is no multiple of four
    empty_bar_cost: float = (
        2.0  # for each bar past `most_idle_bars` that a line's words cannot fill
    )
    odd_start_cost: float = 3.5  # for a line of two bars or more that starts in an even bar
    same_bars_reward: float = 3.0  # for a line of a repeat that starts where one of its source does
    short_section_cost: float = 20.0  # for too few bars to hold the words of its repeats
    fewest_words: float = 0.6  # the share of a section's syllables that can still fill its bars
    least_chorus_lift: int = 2  # semitones above the verse
    least_range: float = 12  # semitones: real songs can be narrower, but seem dull on the page
    mood_tempo: float = 3.0  # for each doubling of the tempo, at the brightest mood
    brightest_minor: float = -0.15  # the mood, from -1 to 1, above which a song is in major
    tempos_bpm: tuple[float, float] = (60, 160)
    ballad_bpm: float = 72

    # Each note
    overstatement: float = 2.5  # of how a song's character differs from its style's usual one
    temperatures: tuple[float, float, float] = (0.65, 1.0, 1.35)  # by adventure: 0, 0.5 and 1
    retry_temperature: float = 0.2  # added each time that a line is tried again
    unlikely: float = 6.0  # a choice this far below the best is never drawn
    length_shares: tuple[float, float] = (0.3, 0.85)  # the quantiles that lengths are drawn between
    shortest_note_s: float = 0.1
    stress_cost: float = 0.45  # for a word stressed against the beat
    weak_downbeat_cost: float = 2.0  # for a syllable like "the" or "-ing" on a bar's first beat
    off_start_cost: float = 1.5  # for each sixteenth from the planned start
    follow_reward: float = 1.5  # for keeping to the parent's onset or pitch, in a close echo
    chord_beat_reward: float = 4.0  # for a syllable with a chord over it, on a strong beat
    off_chord_costs: tuple[float, ...] = (0.0, 0.1, 0.3, 0.4, 0.4)  # by the weight of the beat
    last_off_chord_cost: float = 1.0  # for a line's last note
    closing_off_chord_cost: float = 9.0  # for a section's
    clash_cost: float = 4.0  # for G over E major, or E over Csus4
    ending_reward: float = 8.0  # for closing a section on the planned note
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
    tolerated: float = 0.35  # candidates within this of the best are as good
    stress_fault: float = 1.1
    weak_syllable_fault: float = 0.6  # "the" on the line's one peak, or on a long note
    echo_fault: float = 4.0  # for the share of its parent's tune or rhythm that a line lacks
    height_fault: float = 0.6  # a semitone, past the first
    timing_fault: float = 1.0  # for no time to breathe, and for each bar past `most_idle_bars`
    most_idle_bars: float = 1.5  # from a line's last note to the next line
    broken_phrase_fault: float = 1.2
    drone_fault: float = 0.4  # a note, past `longest_drone` on one pitch, or swinging between two
    longest_drone: int = 4
    flat_fault: float = 0.4  # a semitone, for a line of six notes or more that spans under a fourth
    leap_fault: float = 0.3  # a semitone, past a fifth
    closing_fault: float = 0.8  # for a section's last note that is leapt to, or tops its line
    dissonance_fault: float = 0.8  # a quarter note of a held note that rubs against its chord
    surprise_fault: float = 0.3  # a nat, past `surprising`
    surprising: float = 7.5
    hook_fault: float = 1.5  # for each of a hook's marks that it lacks
    repeat_faults: float = 0.85  # the most, in stress and dissonance, for a tune sung to new words


WEIGHTS = Weights()
