"""The search for a line: a beam of candidates that grow a word at a time.

It pursues several goals at once, such as the same line after different drafts of the lines before.
They share the beam and each pass of the models, and the likelier goals get more of it.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from songstudio.engine.words.critic import Critic
from songstudio.engine.words.lexicon import Lexicon
from songstudio.engine.words.lookahead import Lookahead
from songstudio.engine.words.rewards import RAREST, Rewards
from songstudio.engine.words.scorer import Context, Extension, Scorer
from songstudio.engine.words.slots import LIMPING, Slots
from songstudio.engine.words.spelling import marked, spelt
from songstudio.song import Line, Word
from songstudio.text.words import parse_word

_CHILDREN = 4  # of one candidate at a step, so that the beam does not become one line's variants
_ALWAYS_TRIED, _WORTH_TRYING = 500, -9.5  # the commonest words, and the log chance of any other
_LAST_WORD = 1.0  # its chance counts this much again, since that is where a line sounds forced
_LAST_RARITY = 0.4  # the share of its rarity that is forgiven there
_FRESHNESS = 0.3  # the cost of each nat by which a pair of words is a stock one
_STOCK_RHYME = 0.3  # a stock phrase is better than a forced rhyme, so there it costs this share
_STOCK_USE = 2e-5  # of all the pairs of words in songs
_PROMISE, _GUIDANCE = 0.55, 0.45  # the weights of two views ahead, while a line is unfinished
_SYLLABLE = -0.6  # about what each that is still to be written will cost
_HOPELESS = 7.0  # how far behind the best a candidate is dropped
_COMMA, _LIKELY_COMMA = -1.0, -1.6  # its cost, and the log chance from which it is tried
# What a candidate's rank loses for each better one with the same draft, opening or last word.
_SAME_DRAFT, _SAME_OPENING, _SAME_WORD = 0.25, 0.5, 1.0
_OPENING = 3  # words
_CRITIC = 25.0  # nats, between a line that a reader is sure to drop and one that is sure to be kept


@dataclass(frozen=True)
class Ensemble:
    """The scorers that write together, each with its weight. The first proposes the words."""

    scorers: Sequence[tuple[Scorer, float]]
    critic: Critic | None  # it reads the first one's states
    width: int  # of the beam
    rhyme_width: int  # for a line that closes a rhyme, which is far harder to write
    # The likeliest line is also the emptiest. This weighs what pulls away from it, which a weak
    # model cannot follow far without losing its grammar.
    boldness: float
    luck: float = 0.0  # in the choice of a first word, for models that would open every song alike

    @property
    def lead(self) -> Scorer:
        return self.scorers[0][0]


@dataclass(frozen=True, eq=False)
class Goal:
    """One way to write a line, and the `score` that it starts with."""

    context: Context
    rewards: Rewards
    score: float = 0.0


class Found(NamedTuple):
    score: float
    goal: Goal
    line: Line
    mark: str | None  # the punctuation that the lead scorer would end it with


@dataclass(frozen=True)
class _Candidate:
    goal: Goal
    states: tuple[Any, ...]  # in each scorer
    score: float
    words: tuple[Word, ...] = ()
    places: tuple[int, ...] = ()
    own: tuple[Word | None, ...] = ()  # for each word, the same word if it was fixed
    slot: int = 0
    unread: tuple[Word, ...] | None = None  # the newest words, or none of them for a comma
    guidance: float = 0.0
    rank: float = 0.0  # its score so far, with what it promises

    @property
    def slots(self) -> Slots:
        return self.goal.context.slots

    @property
    def text(self) -> object:
        """What it has read. Goals that follow one draft share their rewards."""
        return self.goal.rewards, self.places, self.unread == ()


class Search:
    def __init__(self, ensemble: Ensemble, lexicon: Lexicon, rng: np.random.Generator) -> None:
        self._ensemble, self._lexicon, self._rng = ensemble, lexicon, rng
        self._ahead: dict[Goal, Lookahead] = {}
        self._rhyming, self._width = False, ensemble.width

    def run(self, goals: Sequence[Goal]) -> Iterator[Found]:
        """Lines that fill their goals' slots, best first. There may be none."""
        self._ahead = {g: Lookahead(self._lexicon, g.context.slots, g.rewards) for g in goals}
        if not (goals := [goal for goal in goals if self._ahead[goal].total > -np.inf]):
            return iter(())
        contexts = [goal.context for goal in goals]
        states = zip(*(scorer.begin(contexts) for scorer, _ in self._ensemble.scorers), strict=True)
        grown = [
            self._with_fixed(_Candidate(goal, state, goal.score, rank=goal.score))
            for goal, state in zip(goals, states, strict=True)
        ]
        finished: list[_Candidate] = []
        self._rhyming = all(len(goal.rewards.rhymes) for goal in goals)
        width = self._width = self._ensemble.rhyme_width if self._rhyming else self._ensemble.width
        while grown:
            finished += [each for each in grown if each.slot == len(each.slots)]
            live = [each for each in grown if each.slot < len(each.slots)]
            live = self._read(_varied(live, width), closing=False)
            grown = self._children(live) + self._commas(live) if live else []
        finalists = _varied(finished, width)
        judged = [(self._judged(each), each) for each in self._read(finalists, closing=True)]
        judged.sort(key=lambda item: -item[0])
        return filter(None, (self._spelt(*item) for item in judged))

    def _children(self, live: Sequence[_Candidate]) -> list[_Candidate]:
        """The best next words of each candidate."""
        lexicon, ensemble = self._lexicon, self._ensemble
        states = list(zip(*(candidate.states for candidate in live), strict=True))
        tried = ensemble.lead.likeliest(states[0]) > _WORTH_TRYING
        tried[:_ALWAYS_TRIED] = True
        for goal in {candidate.goal for candidate in live}:
            tried[goal.rewards.rhymes] = True
        places = np.flatnonzero(tried)
        chance, guidance = np.zeros((2, len(live), len(places)))
        for (scorer, weight), own in zip(ensemble.scorers, states, strict=True):
            chance += weight * scorer.next_words(own, places)
            guidance += scorer.guidance(own, places)
        left = np.array([len(candidate.slots) - candidate.slot for candidate in live])
        last = lexicon.syllables[places] == left[:, None]
        gain = _LAST_WORD * last * (chance + _LAST_RARITY * lexicon.rarity[places].clip(max=RAREST))
        freshness = _FRESHNESS * (_STOCK_RHYME if self._rhyming else 1)
        guidance += np.array([candidate.guidance for candidate in live])[:, None]
        views = {
            (goal, slot): (ahead.gain(slot, places), ahead.promise(slot, places))
            for goal, slot in {(candidate.goal, candidate.slot) for candidate in live}
            for ahead in [self._ahead[goal]]
        }
        count = max(_CHILDREN, 2 * self._width // len(live))
        children = []
        for row, parent in enumerate(live):
            own_gain, promise = views[parent.goal, parent.slot]
            gain[row] += own_gain + parent.goal.rewards.after(parent.places, places)
            gain[row] -= freshness * self._staleness(parent)[lexicon.token[places]]
            rank = parent.score + chance[row] + gain[row]
            rank += _SYLLABLE * (left[row] - lexicon.syllables[places])
            rank += np.where(last[row], promise, _PROMISE * promise + _GUIDANCE * guidance[row])
            short = np.argpartition(-rank, 3 * count)[: 3 * count]
            noisy = rank[short] + parent.goal.rewards.noise * self._rng.gumbel(size=len(short))
            for i in np.argsort(-noisy)[: min(count, np.isfinite(noisy).sum())]:
                place, column = int(places[short[i]]), (row, short[i])
                word = parse_word(lexicon.words[place])
                child = _Candidate(
                    parent.goal,
                    parent.states,
                    parent.score + gain[column],
                    (*parent.words, word),
                    (*parent.places, place),
                    (*parent.own, None),
                    parent.slot + _size(word),
                    (word,),
                    guidance[column],
                    noisy[i],
                )
                if _size(word) == lexicon.syllables[place]:
                    children.append(self._with_fixed(child))
        return children

    def _commas(self, live: Sequence[_Candidate]) -> list[_Candidate]:
        """A line may have one comma, after a word that is not the writer's."""
        scorer, weight = self._ensemble.scorers[0]
        return [
            replace(
                each,
                words=(*each.words[:-1], marked(each.words[-1], ",")),
                score=each.score + _COMMA,
                rank=each.rank + 3 * _COMMA + weight * chance,
                unread=(),
            )
            for each, chance in zip(live, scorer.comma([c.states[0] for c in live]), strict=True)
            if chance > _LIKELY_COMMA and each.own[-1:] == (None,)
            if each.slot + 1 < len(each.slots) and not any("," in w.text for w in each.words)
        ]

    def _staleness(self, candidate: _Candidate) -> np.ndarray:
        pairs, token = self._lexicon.pairs, self._lexicon.token
        first = int(token[candidate.places[-1]]) if candidate.places else pairs.edge
        return pairs.beyond(first, _STOCK_USE)

    def _with_fixed(self, candidate: _Candidate) -> _Candidate:
        if not (run := candidate.slots.run_from(candidate.slot)):
            return candidate
        return replace(
            candidate,
            words=candidate.words + run,
            places=(*candidate.places, *self._lexicon.places(run)),
            own=candidate.own + run,
            slot=candidate.slot + sum(map(_size, run)),
            unread=(candidate.unread or ()) + run,
        )

    def _read(self, candidates: Sequence[_Candidate], closing: bool) -> list[_Candidate]:
        """Has every scorer read the candidates' newest words, and adds how likely it finds them."""
        done = [candidate for candidate in candidates if candidate.unread is None]
        if not (waiting := [(c, c.unread) for c in candidates if c.unread is not None]):
            return done
        scores, states = np.array([candidate.score for candidate, _ in waiting]), []
        for i, (scorer, weight) in enumerate(self._ensemble.scorers):
            extensions = [
                Extension(c.states[i], c.slot - sum(map(_size, words)), words)
                for c, words in waiting
            ]
            new, chances = scorer.extend(extensions, closing)
            scores = scores + weight * chances
            states.append(new)
        if critic := self._ensemble.critic:
            verdicts = critic.scores(self._ensemble.lead.views(states[0]), closing)
            scores += _CRITIC * verdicts * [bool(words) for _, words in waiting]
        return done + [
            replace(candidate, score=score, states=tuple(own), unread=None)
            for (candidate, _), score, *own in zip(waiting, scores, *states, strict=True)
        ]

    def _judged(self, finalist: _Candidate) -> float:
        return float(finalist.score + finalist.goal.rewards.noise / 2 * self._rng.gumbel())

    def _spelt(self, score: float, finalist: _Candidate) -> Found | None:
        slots, goal = finalist.slots, finalist.goal
        words = spelt([word.text for word in finalist.words], finalist.own, slots.line.text)
        # In its sentence a word may be said another way, as "record" is.
        if list(map(_size, words)) != list(map(_size, finalist.words)):
            return None
        if slots.fit_words(0, words) < slots.fit_words(0, finalist.words) + LIMPING:
            return None
        mark = self._ensemble.lead.mark(finalist.states[0])
        return Found(score, goal, slots.sung_to(words), mark)


def _varied(candidates: list[_Candidate], count: int) -> list[_Candidate]:
    """The best, where each loses for every better one like it.

    The same words on other slots are not counted twice, since a language model reads them once.
    """
    ordered = sorted(candidates, key=lambda c: -c.rank)
    likes: defaultdict[object, float] = defaultdict(float)
    costs: dict[object, float] = {}
    for each in ordered:
        if each.text not in costs and each.rank > ordered[0].rank - _HOPELESS:
            kinds = {
                each.goal.rewards: _SAME_DRAFT,
                (each.goal.rewards, each.places[:-1][:_OPENING]): _SAME_OPENING,
                each.places[-1:]: _SAME_WORD,
            }
            costs[each.text] = sum(likes[kind] for kind in kinds) - each.rank
            for kind, cost in kinds.items():
                likes[kind] += cost
    kept = set(sorted(costs, key=costs.__getitem__)[:count])
    return [x for x in ordered if x.text in kept and x.rank > ordered[0].rank - _HOPELESS]


def _size(word: Word) -> int:
    return len(word.syllables)
