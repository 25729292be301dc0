"""Writes a song's chords, section by section: to its tune where it has one, freely elsewhere."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch

from songstudio.engine.chords.rewards import OPENING_SLOTS, faults, phrasing
from songstudio.engine.chords.sampler import ChordSampler
from songstudio.engine.chords.slots import Slots
from songstudio.engine.noise import gumbel
from songstudio.model.harmony.inputs import SLOTS_A_BAR, Floats, Ints, Traits
from songstudio.model.harmony.vocabulary import (
    CHORD_COUNT,
    IS_CHROMATIC,
    ROOTS,
    TONES,
    UNKNOWN,
    symbol_of,
    tonic_token,
)
from songstudio.song import MAX_TICK, Chord, Clock, SectionKind, Song, Style

_CANDIDATES = 16
_STRETCH = 16 * SLOTS_A_BAR  # the most slots that are chosen at once
_FREE_TEMPERATURE, _TUNE_TEMPERATURE = 1.0, 0.6
_CHORD_TONE_REWARD = 1.5  # in nats, for a slot whose notes are all in the chord
_FAULT_COST, _TUNE_FAULT_COST = 6.0, 1.0  # in nats: a given tune has the last word
_HOME_REWARD, _TUNE_HOME_REWARD = 20.0, 2.5  # for ending the song on the tonic
_MOST_CHROMATIC_SHARE = 0.3  # of a section's slots; more sounds like another key
_OFFERED_COST = 0.8  # in nats, for a root that an earlier take had in the same slot
_MOST_PUSH = 6.0  # in nats, away from the chords of the other sections
_LIKELIHOOD_WEIGHT = 0.35  # in choosing among candidates for a tune
_LAST_CHORD_SLOTS = 2 * SLOTS_A_BAR  # how long the writer's last chord is taken to hold
_FEWEST_TO_JUDGE_BY = 8 * SLOTS_A_BAR


class ChordWriter:
    """Chooses the chords of one song, whose sections have their places."""

    def __init__(self, sampler: ChordSampler, song: Song, rng: np.random.Generator) -> None:
        self.sampler, self.song, self.rng = sampler, song, rng
        self.slots = Slots.of(song)
        self._offered = np.zeros((len(self.slots.keys), CHORD_COUNT), np.float32)

    def avoid(self, chords: Sequence[Chord]) -> None:
        """Makes what is written next differ from these chords, without leaving the key to do so."""
        same_root = ROOTS[self.slots.tokens_of(chords), None] == ROOTS[:-1]
        self._offered += same_root | IS_CHROMATIC[:-1]

    def write(
        self, ticks: range = range(MAX_TICK), colour: float | None = None
    ) -> tuple[Chord, ...]:
        """The song's chords, with new ones in `ticks` wherever none is locked.

        `colour` is the share of chords that should be more than a triad.
        """
        slots = self.slots
        if not slots.sections:
            return self.song.chords
        free = ~self._locked() & (slots.ticks[:-1] >= ticks.start) & (slots.ticks[:-1] < ticks.stop)
        tokens = np.where(free, UNKNOWN, slots.tokens_of(self.song.chords))
        traits = self._traits(tokens, colour)
        context, recalled = self._context(traits), slots.recalled()
        state = None
        for index, whole in enumerate(slots.ranges):
            if not free[whole.start :].any():
                break
            self._copy_from_source(index, tokens, free)
            for start in whole[::_STRETCH]:
                stretch = range(start, min(start + _STRETCH, whole.stop))
                if (free & (tokens == UNKNOWN))[stretch].any():
                    state = self._fill(index, stretch, tokens, traits, context, recalled, state)
                else:
                    seen = np.append(tokens, UNKNOWN)[recalled[stretch]]
                    state = self.sampler.read(context[start : stretch.stop], seen, state)[1]
        return self._merged(tokens, free)

    def likely(self, tick: int, count: int) -> list[str]:
        """The likeliest chords at a tick, given the chords before it and the tune."""
        slots = self.slots
        slot = int(np.clip(slots.ticks.searchsorted(tick, side="right"), 1, len(slots.keys))) - 1
        tokens = slots.tokens_of(self.song.chords)
        seen = np.append(tokens, UNKNOWN)[slots.recalled()[: slot + 1]]
        chances = self.sampler.read(self._context(Traits())[: slot + 1], seen, None)[0]
        order = np.argsort(-np.log(chances + 1e-12) - self._rewards(range(slot, slot + 1))[0])
        # To carry on with the chord before is no suggestion.
        changes = [token for token in order.tolist() if not slot or token != tokens[slot - 1]]
        return [symbol_of(token, slots.keys[slot]) for token in changes[:count]]

    def _context(self, traits: Traits) -> torch.Tensor:
        inputs = self.slots.fields(self.song.style, traits), self.slots.tune()
        return self.sampler.network.context(*map(torch.from_numpy, inputs))

    def _locked(self) -> np.ndarray:
        """The slots in which a locked chord sounds."""
        chords = self.slots.sounding_chords(self.song.chords)
        locked = np.array([bool(chord and chord.locked) for chord in chords])
        last = [
            slot for slot, chord in enumerate(chords) if chord and chord is self.song.chords[-1]
        ]
        locked[last[_LAST_CHORD_SLOTS:]] = False
        return locked

    def _traits(self, tokens: Ints, colour: float | None) -> Traits:
        """Those of the chords that stay, or else of a real song. A tune sets its own rate."""
        if (tokens != UNKNOWN).sum() >= _FEWEST_TO_JUDGE_BY:
            traits = Traits.of(tokens)
        else:
            song, minor = self.song, self.slots.keys[0].minor
            bar_s = Clock(song.tempos).seconds(song.meters[0].bar_ticks)
            traits = self.sampler.draw_traits(song.style, minor, colour, bar_s, self.rng)
        return Traits(traits.colour) if self.song.notes else traits

    def _copy_from_source(self, index: int, tokens: Ints, free: np.ndarray) -> None:
        """A repeat takes its source's chords. If it is longer or shorter, it ends as that ends."""
        slots, section = self.slots, self.slots.sections[index]
        ids = [each.id for each in slots.sections[:index]]
        if not section.repeats or section.repeats.source not in ids:
            return
        ours, theirs = slots.ranges[index], slots.ranges[ids.index(section.repeats.source)]
        if free[ours].any() and not free[theirs].any():
            # Only this section is wanted anew, so the network must not see the chords to copy.
            for other, whole in zip(slots.sections[:index], slots.ranges, strict=False):
                if section.repeats.source in (other.id, other.repeats and other.repeats.source):
                    tokens[whole] = np.where(free[whole], tokens[whole], UNKNOWN)
            return
        if section.has_notes and (len(ours) != len(theirs) or any(x.own for x in section.lines)):
            return
        head = len(theirs) if len(ours) >= len(theirs) else max(0, len(ours) - 2 * SLOTS_A_BAR)
        for i, slot in enumerate(ours):
            source = theirs[i] if i < head else theirs[(i - len(ours)) % len(theirs)]
            if free[slot] and tokens[source] != UNKNOWN:
                # Tokens are relative to the key, so a repeat moved with its key has the same ones.
                key_moved = slots.keys[slot].tonic - slots.keys[source].tonic
                root = (tokens[source] + section.repeats.semitones - key_moved) % 12
                tokens[slot] = tokens[source] // 12 * 12 + root

    def _rewards(self, stretch: range) -> np.ndarray:
        return _CHORD_TONE_REWARD * self.slots.heard[stretch, :12] @ TONES[:-1].T

    def _fill(
        self,
        index: int,
        stretch: range,
        tokens: Ints,
        traits: Traits,
        context: torch.Tensor,
        recalled: Ints,
        state: torch.Tensor | None,
    ) -> torch.Tensor:
        """Puts the best candidate for a stretch of a section into `tokens`, and gives its state."""
        section, rewards = self.slots.sections[index], self._rewards(stretch)
        minor = self.slots.keys[stretch.start].minor
        rewards -= _OFFERED_COST * np.sqrt(self._offered[stretch])
        steered = tokens[stretch] != UNKNOWN
        if stretch.stop == len(tokens):
            tonic = tonic_token(minor)
            home = (
                (ROOTS[:-1] == ROOTS[tonic]) & ~IS_CHROMATIC[:-1] & TONES[:-1, TONES[tonic]].all(1)
            )
            landing = -1 if section.has_notes else -SLOTS_A_BAR
            rewards[landing:] += (_TUNE_HOME_REWARD if section.has_notes else _HOME_REWARD) * home
            steered[landing:] = True
        temperature = _TUNE_TEMPERATURE if section.has_notes else _FREE_TEMPERATURE
        noise = temperature * gumbel(self.rng, (_CANDIDATES, len(stretch), CHORD_COUNT))
        contrasts = [] if section.has_notes else self._contrasts(index, tokens)
        for other in contrasts:
            # Each row is pushed harder than the last to differ, and the first that does is taken.
            same = ROOTS[other[: min(len(stretch), OPENING_SLOTS)], None] == ROOTS[:-1]
            same |= IS_CHROMATIC[:-1]  # or it would differ by leaving the key
            noise[:, : len(same)] -= np.linspace(0, _MOST_PUSH, _CANDIDATES)[:, None, None] * same
        loops = not section.has_notes and self.song.style not in (Style.STANDARD, Style.HYMN)

        def rate(drawn: Ints) -> Floats:
            return rewards[drawn.shape[1]] + phrasing(
                drawn, len(stretch), traits.loops if loops else None
            )

        found = self.sampler.draw(context, recalled, tokens, stretch, state, rate, noise)
        minded = faults(found.tokens, section.kind, minor, contrasts)
        minded += loops * (IS_CHROMATIC[found.tokens].mean(1) > _MOST_CHROMATIC_SHARE)
        if section.has_notes:
            fit = rewards[np.arange(len(stretch)), found.tokens].sum(1)
            scores = fit + _LIKELIHOOD_WEIGHT * found.log_chances.sum(1) - _TUNE_FAULT_COST * minded
        else:  # only how well it leads to given chords: the likeliest candidate is the dullest
            scores = found.log_chances @ steered - _FAULT_COST * minded
        best = int(scores.argmax())
        tokens[stretch] = found.tokens[best]
        return found.states[:, best : best + 1]

    def _contrasts(self, index: int, tokens: Ints) -> Sequence[Ints]:
        """The chords of the latest section of each other kind that is sung."""
        played = (SectionKind.INTRO, SectionKind.SOLO, SectionKind.OUTRO)
        kind = self.slots.sections[index].kind
        earlier = dict(
            zip((s.kind for s in self.slots.sections[:index]), self.slots.ranges, strict=False)
        )
        return [
            tokens[slots]
            for other, slots in earlier.items()
            if kind not in (other, *played) and other not in played
        ]

    def _merged(self, tokens: Ints, free: np.ndarray) -> tuple[Chord, ...]:
        """The new chords among those that stay. Each section states its first chord."""
        slots, ticks = self.slots, self.slots.ticks.tolist()
        before = slots.sounding_chords(self.song.chords)
        at = slots.ticks.searchsorted(
            [chord.start_tick for chord in self.song.chords], side="right"
        )
        replaced = np.pad(free, 1)[at]
        kept = {
            c.start_tick: c
            for c, gone in zip(self.song.chords, replaced, strict=True)
            if c.locked or not gone
        }
        openings = {whole.start for whole in slots.ranges}
        for slot, key in enumerate(slots.keys):
            after_free = bool(slot) and free[slot - 1]
            if free[slot] and (
                not after_free or slot in openings or tokens[slot] != tokens[slot - 1]
            ):
                kept.setdefault(ticks[slot], Chord(ticks[slot], symbol_of(int(tokens[slot]), key)))
            elif (
                after_free
                and not free[slot]
                and (held := before[slot])
                and held.start_tick < ticks[slot]
                and not held.locked
            ):
                kept[ticks[slot]] = replace(held, start_tick=ticks[slot])
        return tuple(kept[tick] for tick in sorted(kept))
