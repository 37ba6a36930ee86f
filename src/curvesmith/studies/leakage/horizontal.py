"""A horizontal template attack on one trace, by extend and prune (Poussier, Zhou and Standaert, 2017).

The attacker runs the cycle-exact model on the job's public inputs. For each digit or bit that the microcode
reads, each guess forks into one for every answer. A linear regression turns the values that a guess moves
into toggles, and the guesses that fit the trace worst are dropped. So it needs no leak of the digits
themselves: any value that the public inputs and the digits determine will do.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise, product
from math import inf
from typing import Any

import numpy as np
from numpy.typing import NDArray

from curvesmith.design import Core, compile_design, load_design
from curvesmith.design.vectors import Vector
from curvesmith.errors import CheckError
from curvesmith.flows.lanes import Entropy
from curvesmith.studies.leakage.features import Features, Last
from curvesmith.studies.leakage.guessing import Replay, Round, rounds
from curvesmith.studies.leakage.moments import FALSE_ALARM, Floats
from curvesmith.studies.leakage.traces import Traces, labelled_traces
from curvesmith.studies.subject import Subject, with_inputs_of

#: The jobs that the regression learns from, and those that are then attacked.
LEARNT, PURSUED = 24, 10
#: A feature may show in these cycles, counted from its own.
_LAGS = range(-3, 9)
#: A guess is dropped once its log-likelihood is this far below the best one's.
_HOPELESS = 40.0
#: The guesses that are kept, and their extensions in one round.
_MOST_GUESSES, _MOST_TRIES = 4, 512
#: On a toy curve, so many jobs may have one result by chance.
_MOST_ALIKE = 3


@dataclass(frozen=True)
class Pursuit:
    """`recovered` counts the `attacked` jobs whose result some guess gives."""

    attacked: int
    recovered: int
    leaks: bool

    @property
    def summary(self) -> str:
        return f"{self.recovered} of {self.attacked} scalars recovered"


def pursue(subject: Subject, traces: Traces, held: Mapping[str, int]) -> Pursuit | None:
    """Attacks the last of those jobs. None if this release gives the bundle's design other microcode."""
    from scipy import stats

    core = compile_design(load_design(subject.bundle.folder / "design.toml"))
    listing = ["; ".join(notes) or "idle" for notes in core.compilation.microcode.notes]
    if listing != [line.text for line in subject.observer.listing]:
        return None
    copy = replace(subject, entropy=Entropy.CONSTANT)
    is_alike = copy == subject or not subject.bundle.manifest.protected
    templates = _Templates(subject, core, traces if is_alike else next(labelled_traces(copy, LEARNT, held)))
    recovered = templates.recovered(traces)
    # On a toy curve, some guess may give the result by chance.
    luck = min(1.0, 2 * templates.tries / (core.curve.order or inf))
    return Pursuit(PURSUED, recovered, bool(stats.binom.sf(recovered - 1, PURSUED, luck) < FALSE_ALARM))


@dataclass(frozen=True)
class _Guess:
    """`misfit` is that of the settled cycles, and `ahead` has what their transfers add to the next ones."""

    replay: Replay
    last: Last
    ahead: Floats
    misfit: float = 0.0


class _Templates:
    """What an attacker learns from a copy of the core, with secrets of their choice and the masks stuck."""

    def __init__(self, subject: Subject, core: Core, known: Traces) -> None:
        self._subject, self._core, self._stand_in = subject, core, known.jobs[0]
        self._model, self._features = core.compilation.model.with_least_products(), Features(core)
        self._spill = len(_LAGS) + self._features.longest
        replays = [Replay(core, self._model, job) for job in known.jobs[:LEARNT]]
        for each in replays:
            each.run()
        values = np.array([self._features.values(each.transfers or (), {}) for each in replays], np.float64)
        cycles, delays, kinds = np.array([*self._features.layout(replays[0].transfers or ())]).T
        toggles = self._padded(known.toggles[:LEARNT])
        weights = _regression(values, cycles + delays, kinds, toggles)

        predicted = values @ weights
        self._mean, self._signal = predicted.mean(axis=0), predicted.var(axis=0)
        self._noise = (toggles - predicted).var(axis=0, ddof=1)
        walker = Replay(core, self._model, self._stand_in)
        self._rounds = list(rounds(replays, walker, known.steps.starts.tolist()))
        self._weights = [self._weights_of(each, cycles, weights) for each in self._rounds[:-1]]
        #: The results that are tried for one job, at most.
        self.tries = _MOST_GUESSES * len(self._rounds[-1].answers) if self._rounds else 0

    def _padded(self, toggles: NDArray[Any]) -> Floats:
        """Column c has the first cycle in which a feature of cycle c may show."""
        return np.pad(toggles.astype(np.float64), ((0, 0), (-_LAGS.start, self._spill + _LAGS.start)))

    def _weights_of(self, round_: Round, cycles: NDArray[Any], weights: Any) -> list[Any]:
        """These turn features into toggles from the round's start: the settled ones, and the rest."""
        edges = np.searchsorted(cycles, (round_.start, round_.settled, round_.end))
        shown = slice(round_.start, int(round_.end) + self._spill)
        return [weights[first:after, shown].T.tocsr() for first, after in pairwise(edges)]

    def recovered(self, traces: Traces) -> int:
        """Of the last `PURSUED` jobs, those whose result some guess gives, as only the right scalar can.

        A result that other jobs have too, as that of a point of small order is, proves nothing.
        """
        results = [self._core.suite.expected(job).x for job in traces.jobs]
        toggles = self._padded(traces.toggles)
        noise = np.maximum(self._noise, toggles.var(axis=0) - self._signal) + 1
        unexplained = toggles[-PURSUED:] - toggles.mean(axis=0) + self._mean
        return sum(
            results.count(result) <= _MOST_ALIKE and result in self._results(job, trace, noise)
            for job, result, trace in zip(
                traces.jobs[-PURSUED:], results[-PURSUED:], unexplained, strict=True
            )
        )

    def _results(self, job: Vector, trace: Floats, noise: Floats) -> set[int]:
        job = with_inputs_of(job, self._stand_in, self._subject.secrets)  # it knows no secret of this job
        guesses = [_Guess(Replay(self._core, self._model, job), {}, np.zeros(self._spill))]
        for round_, weights in zip(self._rounds, self._weights, strict=False):
            # A guess that leaves the path of the real jobs moves other values.
            sizes = [each.shape[1] for each in weights]
            extended = [each for each in self._extended(guesses, round_) if [*map(len, each[1:])] == sizes]
            guesses = self._pruned(extended, round_, weights, trace, noise) if extended else []
        results = set()
        for guess, answers in product(guesses, self._rounds[-1].answers if self._rounds else ()):
            with suppress(CheckError):
                results |= {run.outcome.x for run in guess.replay.guessing(answers).run()}
        return results

    def _extended(
        self, guesses: Sequence[_Guess], round_: Round
    ) -> Iterator[tuple[_Guess, list[int], list[int]]]:
        """Each guess with each answer; the features of its settled transfers; and those of the rest."""
        for guess, answers in product(guesses, round_.answers):
            replay, last = guess.replay.guessing(answers), dict(guess.last)
            with suppress(CheckError):  # no scalar has such digits
                replay.run(round_.settled)
                settled = self._features.values(replay.transfers or (), last)
                (further := replay.guessing({})).run(round_.end)
                rest = self._features.values(further.transfers or (), dict(last))
                yield replace(guess, replay=replay, last=last), settled, rest

    def _pruned(
        self,
        extended: Sequence[tuple[_Guess, list[int], list[int]]],
        round_: Round,
        weights: Sequence[Any],
        trace: Floats,
        noise: Floats,
    ) -> list[_Guess]:
        guesses, *values = zip(*extended, strict=True)
        settled, rest = ((own @ np.array(each).T).T for own, each in zip(weights, values, strict=True))
        settled[:, : self._spill] += [each.ahead for each in guesses]
        predicted, count = (settled + rest)[:, : -self._spill], round_.settled - round_.start
        cycles = slice(round_.start, round_.start + predicted.shape[1])
        misfits = (trace[cycles] - predicted) ** 2 / noise[cycles] / 2
        before = np.array([each.misfit for each in guesses])
        scores, so_far = before + misfits.sum(axis=1), before + misfits[:, :count].sum(axis=1)
        most = max(2, min(_MOST_GUESSES, _MOST_TRIES // len(round_.answers)))
        return [
            replace(guesses[at], ahead=settled[at, count : count + self._spill], misfit=so_far[at])
            for at in np.argsort(scores, kind="stable")[:most]
            if scores[at] < scores.min() + _HOPELESS
        ]


def _regression(values: Floats, cycles: NDArray[Any], kinds: NDArray[Any], toggles: Floats) -> Any:
    """The sparse matrix that turns a job's `values` into toggles. It has a weight for each kind and lag."""
    from scipy import linalg, sparse

    lags, length = len(_LAGS), toggles.shape[1]
    kinds = np.unique(kinds, return_inverse=True)[1]
    size = (kinds.max() + 1) * lags
    gram, moments = np.eye(size), np.zeros(size)
    for own, trace in zip(values - values.mean(axis=0), toggles - toggles.mean(axis=0), strict=True):
        series = sparse.coo_array((own, (cycles + lags - 1, kinds)), (length + lags - 1, kinds.max() + 1))
        windows = np.lib.stride_tricks.sliding_window_view(series.astype(np.float32).toarray(), lags, axis=0)
        design = windows[..., ::-1].reshape(length, size)
        gram, moments = gram + design.T @ design, moments + trace.astype(np.float32) @ design
    fitted = linalg.lstsq(gram, moments)[0].reshape(-1, lags)
    shown = (cycles[:, None] + np.arange(lags)).ravel()
    rows = np.arange(0, len(shown) + 1, lags)
    return sparse.csr_array((fitted[kinds].ravel(), shown, rows), (len(cycles), length))
