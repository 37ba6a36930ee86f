"""The figures of each design, and the Pareto front among them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from curvesmith.studies.explore.candidate import Candidate
from curvesmith.studies.explore.sweep import Limits, Sweep


@dataclass(frozen=True, slots=True, eq=False)
class Row:
    """A design that compiles. Counts are those of a typical job, and `chart` is its packed schedule.

    The figures that may be None come from tools. `cause` is "check" or "tool" if there was a `problem`.
    """

    candidate: Candidate
    changes: Mapping[str, Any]
    curve: str
    constant_time: bool
    recoding_excluded: bool
    modelled_cycles: int
    lower_bound: int
    multiplier_use: float
    products: int
    sums: int
    squarings: int
    inversions: int
    registers: int
    modelled_luts: int
    chart: str
    tools: tuple[str, ...]
    modelled_dsps: int = 0
    simulated_cycles: int | None = None
    synthesised_luts: int | None = None
    ffs: int | None = None
    dsps: int | None = None
    brams: float | None = None
    fmax_mhz: float | None = None
    fmax_least: float | None = None
    fmax_most: float | None = None
    problem: str | None = None
    cause: str | None = None

    @property
    def cycles(self) -> int:
        return self.simulated_cycles or self.modelled_cycles

    @property
    def luts(self) -> int:
        return self.synthesised_luts or self.modelled_luts

    @property
    def dsp_blocks(self) -> int:
        return self.modelled_dsps if self.dsps is None else self.dsps

    @property
    def time_us(self) -> float | None:
        return round(self.cycles / self.fmax_mhz, 3) if self.fmax_mhz else None

    def meets(self, limits: Limits, margin: float = 1.0) -> bool:
        """`margin` widens the limit on LUTs."""
        return (
            (limits.luts is None or self.luts <= limits.luts * margin)
            and (limits.dsps is None or self.dsp_blocks <= limits.dsps)
            and (self.constant_time or not limits.constant_time)
        )


@dataclass(frozen=True, slots=True)
class Unbuilt:
    """A design that has no row. `cause` is "design" where it cannot be built, else "check" or "tool"."""

    changes: Mapping[str, Any]
    problem: str
    cause: str


def front(rows: Iterable[Row], delay: Callable[[Row], float] = lambda row: row.cycles) -> list[Row]:
    """The rows that no other of the same curve beats in delay, LUTs and DSPs, the fastest first.

    One that leaks the scalar, or leaves its recoding out, does not beat one that does not.
    """

    def costs(row: Row) -> tuple[float, ...]:
        return delay(row), row.luts, row.dsp_blocks, not row.constant_time, row.recoding_excluded

    fronts: dict[str, list[tuple[Row, tuple[float, ...]]]] = {}
    for row in sorted(rows, key=lambda row: (row.curve, costs(row))):
        kept, own = fronts.setdefault(row.curve, []), costs(row)
        if not any(all(a <= b for a, b in zip(other, own, strict=True)) for _, other in reversed(kept)):
            kept.append((row, own))
    return [row for kept in fronts.values() for row, _ in kept]


@dataclass(frozen=True)
class Exploration:
    """`rows` are in order of curve, then of cycles."""

    sweep: Sweep
    rows: Sequence[Row]
    unbuilt: Sequence[Unbuilt]

    @cached_property
    def pareto(self) -> list[Row]:
        """The front in cycles, within the limits."""
        return front(self._eligible)

    @cached_property
    def routed_pareto(self) -> list[Row]:
        """The front in time, among the routed rows."""
        return front((row for row in self._eligible if row.time_us), lambda row: row.time_us or 0)

    @property
    def failed_checks(self) -> int:
        return sum(row.cause == "check" for row in self.rows) + sum(u.cause == "check" for u in self.unbuilt)

    @property
    def _eligible(self) -> list[Row]:
        return [row for row in self.rows if row.meets(self.sweep.limits) and row.cause != "check"]
