"""The model's clock: twelve steps a quarter note, which holds both sixteenths and triplets."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

from songstudio.song import TICKS_PER_QUARTER, Meter, meter_at

STEPS_PER_QUARTER = 12


class MeterKind(IntEnum):
    """The three meters that the model knows. Others are scaled onto them: 2/2 is FOUR."""

    FOUR = 0
    THREE = 1
    SIX = 2


BAR_STEPS = (48, 36, 36)  # by MeterKind
FIRST_POSITION = (0, 48, 84)  # each MeterKind's places in the bar have ids of their own
POSITIONS = range(sum(BAR_STEPS))
_KINDS = {
    2: MeterKind.FOUR,
    4: MeterKind.FOUR,
    3: MeterKind.THREE,
    9: MeterKind.THREE,
    6: MeterKind.SIX,
    12: MeterKind.SIX,
}


def knows_meter(meter: Meter) -> bool:
    return meter.numerator in _KINDS and meter.denominator <= 8


@dataclass(frozen=True, slots=True)
class Grid:
    """One phrase's steps. Step 0 is a bar before its first downbeat, so pickups are positive."""

    origin_tick: int
    step_ticks: int
    meter_kind: MeterKind

    @classmethod
    def around(cls, meters: Sequence[Meter], start_tick: int) -> "Grid":
        """The grid of a phrase that starts here. A start in a bar's second half is a pickup."""
        meter = meter_at(meters, start_tick)
        if knows_meter(meter):
            meter_kind = _KINDS[meter.numerator]
            bar_ticks = meter.bar_ticks // (2 if meter.numerator == 12 else 1)
        else:
            meter_kind, bar_ticks = MeterKind.FOUR, 4 * TICKS_PER_QUARTER
        downbeat = (start_tick - meter.start_tick + bar_ticks // 2) // bar_ticks
        origin_tick = meter.start_tick + (downbeat - 1) * bar_ticks
        return cls(origin_tick, bar_ticks // BAR_STEPS[meter_kind], meter_kind)

    @property
    def bar_steps(self) -> int:
        return BAR_STEPS[self.meter_kind]

    @property
    def beat_steps(self) -> int:
        return STEPS_PER_QUARTER * (3 if self.meter_kind is MeterKind.SIX else 2) // 2

    @property
    def bar_ticks(self) -> int:
        return self.bar_steps * self.step_ticks

    @property
    def downbeat_tick(self) -> int:
        return self.origin_tick + self.bar_ticks

    def step(self, tick: int) -> int:
        return round((tick - self.origin_tick) / self.step_ticks)

    def step_from(self, tick: int) -> int:
        """The first step at or after a tick."""
        return -((self.origin_tick - tick) // self.step_ticks)

    def tick(self, step: int) -> int:
        return self.origin_tick + step * self.step_ticks

    def later(self, bars: int) -> "Grid":
        return replace(self, origin_tick=self.origin_tick + bars * self.bar_ticks)
