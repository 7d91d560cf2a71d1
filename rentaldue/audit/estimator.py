"""Brier score, skill and the bootstrap. A registration pins this file by its hash."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice, repeat
from typing import NamedTuple

RESAMPLES = 2000
SEED = 26
DECILES = 10

Interval = tuple[float, float]


class Forecast(NamedTuple):
    """A stated confidence, and whether all five fields were then right."""

    confidence: float
    right: bool
    keyless: bool = False

    @property
    def decile(self) -> int:
        return min(int(self.confidence * DECILES), DECILES - 1)


@dataclass(slots=True)
class Sums:
    """All that the statistics need of a group of rows. Each is None where it is undefined."""

    rows: int = 0
    right: int = 0
    confidence: float = 0.0
    squared_error: float = 0.0

    def add(self, forecast: Forecast, times: int) -> None:
        self.rows += times
        self.right += times * forecast.right
        self.confidence += times * forecast.confidence
        self.squared_error += times * (forecast.confidence - forecast.right) ** 2

    @property
    def hit_rate(self) -> float | None:
        return self.right / self.rows if self.rows else None

    @property
    def stated(self) -> float | None:
        return self.confidence / self.rows if self.rows else None

    @property
    def brier(self) -> float | None:
        return self.squared_error / self.rows if self.rows else None

    @property
    def skill(self) -> float | None:
        """Against a constant at the group's own hit rate, whose Brier score is p(1 - p)."""
        wrong = self.rows - self.right
        if not (self.right and wrong):
            return None
        return 1 - self.squared_error * self.rows / (self.right * wrong)


@dataclass(slots=True)
class Groups:
    """One sample or resample, summed whole, by determination and by decile."""

    whole: Sums = field(default_factory=Sums)
    keyed: Sums = field(default_factory=Sums)
    keyless: Sums = field(default_factory=Sums)
    deciles: list[Sums] = field(default_factory=lambda: [Sums() for _ in range(DECILES)])

    @classmethod
    def of(cls, counts: Mapping[Forecast, int]) -> "Groups":
        groups = cls()
        for forecast, times in counts.items():
            groups.whole.add(forecast, times)
            (groups.keyless if forecast.keyless else groups.keyed).add(forecast, times)
            groups.deciles[forecast.decile].add(forecast, times)
        return groups

    @property
    def keyless_minus_keyed(self) -> float | None:
        keyless, keyed = self.keyless.brier, self.keyed.brier
        return None if keyless is None or keyed is None else keyless - keyed


def resample(forecasts: Sequence[Forecast]) -> list[Groups]:
    """All the rows are drawn, and only then binned, so a decile's size varies as it would."""
    distinct = list(dict.fromkeys(forecasts))
    number_of = {forecast: number for number, forecast in enumerate(distinct)}
    numbers = [number_of[forecast] for forecast in forecasts]
    drawn = map(numbers.__getitem__, draws(len(forecasts)))
    tallies = (Counter(islice(drawn, len(forecasts))) for _ in range(RESAMPLES))
    return [Groups.of({distinct[n]: times for n, times in tally.items()}) for tally in tallies]


def draws(size: int) -> Iterator[int]:
    """The sequence of `random.Random(SEED).randrange(size)`, without a Python call per draw."""
    bits = map(random.Random(SEED).getrandbits, repeat(size.bit_length()))
    return filter(size.__gt__, bits)


def interval(values: Iterable[float | None]) -> Interval | None:
    """Percentiles 2.5 and 97.5, interpolated, over the resamples in which the value is defined."""
    ordered = sorted(value for value in values if value is not None)
    return (_percentile(ordered, 0.025), _percentile(ordered, 0.975)) if ordered else None


def _percentile(ordered: list[float], share: float) -> float:
    position = share * (len(ordered) - 1)
    below = int(position)
    above = min(below + 1, len(ordered) - 1)
    value = ordered[below] + (ordered[above] - ordered[below]) * (position - below)
    return round(value, 4) + 0.0  # never -0.0
