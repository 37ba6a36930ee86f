"""A horizontal template attack on one trace, by extend and prune (Poussier, Zhou and Standaert, 2017).

The attacker runs the cycle-exact model on the job's public inputs. Wherever the microcode reads a digit or
tests a bit, each guess forks into one for every answer. A linear regression turns the values that a guess
moves into toggles, and the guesses that fit the trace worst are dropped. So it needs no leak of the digits
themselves: any value that the public inputs and the digits determine will do.
"""

from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import inf
from typing import Any

import numpy as np
from numpy.typing import NDArray

from curvesmith.compiler.model import Execution, Inputs, Model, Transfer
from curvesmith.design import Core, compile_design, load_design
from curvesmith.design.vectors import Vector
from curvesmith.design.vectors.vector import code_of
from curvesmith.errors import CheckError
from curvesmith.flows.lanes import Entropy
from curvesmith.studies.leakage.moments import FALSE_ALARM, Floats
from curvesmith.studies.leakage.traces import Traces, labelled_traces
from curvesmith.studies.subject import Subject, with_inputs_of

#: The jobs that the regression learns from, and those that are then attacked.
LEARNT, PURSUED = 24, 10
#: A transfer may show in these cycles, counted from its word's.
_LAGS = range(-3, 9)
_FEATURES = 4
#: A guess is dropped once its log-likelihood is this far below the best one's.
_HOPELESS = 40.0
_FEWEST_GUESSES = 4

_Last = dict[tuple[int, bool], tuple[int, int]]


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
    luck = min(1.0, 4 * templates.most / (core.curve.order or inf))
    return Pursuit(PURSUED, recovered, bool(stats.binom.sf(recovered - 1, PURSUED, luck) < FALSE_ALARM))


class _Replay(Execution):
    """A job with stuck masks. It takes its `answers` while they last, and notes the others in `asked`."""

    def __init__(self, core: Core, model: Model, job: Vector) -> None:
        operands = {**core.suite.operands(job), "random": 0, "blinder": 0}
        jobs = [Inputs(job.k, job.x, job.y, operands)] * model.machine.jobs
        super().__init__(model, jobs, code_of(core.program.interface, job))
        self.transfers = []
        self.answers: deque[int] = deque()
        self.asked: list[tuple[int, int, int]] = []  # the cycle, the word and the answer

    def _told(self, value: int) -> int:
        if self.answers:
            return self.answers.popleft()
        self.asked.append((self._cycle, self._address, value))
        return value


@dataclass(frozen=True)
class _Stretch:
    """From one question to the next. `weights` turns its transfers' features into toggles."""

    start: int
    end: float
    answers: Sequence[tuple[int, ...]]
    weights: Any


@dataclass(frozen=True)
class _Guess:
    """`ahead` has the toggles that it predicts for the cycles which are not yet scored."""

    replay: _Replay
    last: _Last
    ahead: Floats
    misfit: float = 0.0


def _features(transfers: Sequence[Transfer], last: _Last) -> list[int]:
    """Hamming weights, and distances from the unit's `last` values, which are brought up to date."""
    found: list[int] = []
    for _, unit, is_result, first, second in transfers:
        before, other = last.get((unit, is_result), (0, 0))
        last[unit, is_result] = first, second
        further = first ^ second if is_result else second ^ other
        found += first.bit_count(), second.bit_count(), (first ^ before).bit_count(), further.bit_count()
    return found


class _Templates:
    """What an attacker learns from a copy of the core, with secrets of their choice and the masks stuck."""

    def __init__(self, subject: Subject, core: Core, known: Traces) -> None:
        from scipy import linalg, sparse

        self._subject, self._core, self._stand_in = subject, core, known.jobs[0]
        self._model = core.compilation.model.with_least_products()
        replays = [_Replay(core, self._model, job) for job in known.jobs[:LEARNT]]
        for each in replays:
            each.run()
        features = np.array([_features(each.transfers or (), {}) for each in replays], np.float64)
        toggles = known.toggles[:LEARNT].astype(np.float64)
        self._length = length = toggles.shape[1] + len(_LAGS)
        toggles = self._padded(toggles)

        # Every transfer of one kind has the same weight for each feature and lag.
        cycles, units, are_results = np.repeat(
            [each[:3] for each in replays[0].transfers or ()], _FEATURES, 0
        ).T
        kinds = (2 * units + are_results) * _FEATURES + np.arange(len(cycles)) % _FEATURES
        lags = np.arange(len(_LAGS))
        rows, columns = (cycles[:, None] + lags).ravel(), (kinds[:, None] * len(lags) + lags).ravel()
        gram, moments = np.zeros((columns.max() + 1,) * 2), np.zeros(columns.max() + 1)
        for values, trace in zip(
            features - features.mean(axis=0), toggles - toggles.mean(axis=0), strict=True
        ):
            design = sparse.csr_array((values.repeat(len(lags)), (rows, columns)), (length, len(moments)))
            gram, moments = gram + (design.T @ design).toarray(), moments + design.T @ trace
        fitted = linalg.solve(gram + np.eye(len(moments)), moments, assume_a="pos")
        places = np.arange(len(cycles)).repeat(len(lags))
        weights = sparse.csr_array((fitted[columns], (places, rows)), (len(cycles), length))

        predicted = features @ weights
        self._mean, self._signal = predicted.mean(axis=0), predicted.var(axis=0)
        self._noise = (toggles - predicted).var(axis=0, ddof=1)
        self._stretches = list(self._divided(replays, cycles, weights))
        # There must be room for every value of a digit, before any of them has shown in the trace.
        self.most = max(_FEWEST_GUESSES, len(np.unique(known.steps.digits)) * 2)

    def _padded(self, toggles: Floats) -> Floats:
        """Column c has the first cycle in which a transfer of cycle c may show."""
        return np.pad(toggles, ((0, 0), (-_LAGS.start, _LAGS.stop)))

    def _divided(self, replays: Sequence[_Replay], cycles: NDArray[Any], weights: Any) -> Iterator[_Stretch]:
        """A word may get any answer that it ever got. One that always got the same is no question."""
        seen: defaultdict[int, set[int]] = defaultdict(set)
        for _, word, answer in (each for replay in replays for each in replay.asked):
            seen[word].add(answer)
        asked: dict[int, list[list[int]]] = {0: []}
        for cycle, word, _ in replays[0].asked:
            start = cycle if len(seen[word]) > 1 else next(reversed(asked))
            asked.setdefault(start, []).append(sorted(seen[word]))
        starts = list(asked)
        for start, end in zip(starts, [*starts[1:], inf], strict=True):
            first, after = np.searchsorted(cycles, (start, end))
            shown = weights[first:after, start : int(min(end + len(_LAGS), self._length))]
            yield _Stretch(start, end, list(product(*asked[start])), shown.T.tocsr())

    def recovered(self, traces: Traces) -> int:
        """Of the last `PURSUED` jobs, those whose result some guess gives, as only the right scalar can."""
        toggles = self._padded(traces.toggles.astype(np.float64))
        noise = np.maximum(self._noise, toggles.var(axis=0) - self._signal) + 1
        unexplained = (toggles - toggles.mean(axis=0) + self._mean)[-PURSUED:]
        wanted = (self._core.suite.expected(job).x for job in traces.jobs[-PURSUED:])
        found = (
            self._results(*each, noise) for each in zip(traces.jobs[-PURSUED:], unexplained, strict=True)
        )
        return sum(result in results for result, results in zip(wanted, found, strict=True))

    def _results(self, job: Vector, trace: Floats, noise: Floats) -> set[int]:
        job = with_inputs_of(job, self._stand_in, self._subject.secrets)
        guesses, results = [_Guess(_Replay(self._core, self._model, job), {}, np.zeros(len(_LAGS)))], set()
        for stretch in self._stretches:
            extended, features = [], []
            for guess, answers in product(guesses, stretch.answers):
                replay, last = guess.replay.fork(), dict(guess.last)
                replay.answers, replay.transfers, replay.asked = deque(answers), [], []
                try:
                    results |= {run.outcome.x for run in replay.run(stretch.end)}
                except CheckError:  # no scalar has such digits
                    continue
                # A guess that leaves the path of the real jobs moves other values.
                if len(values := _features(replay.transfers, last)) == stretch.weights.shape[1]:
                    extended.append(replace(guess, replay=replay, last=last))
                    features.append(values)
            if not extended or stretch.end == inf:
                break
            guesses = self._pruned(
                extended, (stretch.weights @ np.array(features).T).T, stretch, trace, noise
            )
        return results

    def _pruned(
        self, guesses: Sequence[_Guess], predicted: Floats, stretch: _Stretch, trace: Floats, noise: Floats
    ) -> list[_Guess]:
        predicted[:, : len(_LAGS)] += [each.ahead for each in guesses]
        scored, ahead = np.split(predicted, [-len(_LAGS)], axis=1)
        cycles = slice(stretch.start, int(stretch.end))
        misfits = ((trace[cycles] - scored) ** 2 / noise[cycles]).sum(axis=1) / 2
        misfits += [each.misfit for each in guesses]
        best = np.argsort(misfits, kind="stable")[: self.most]
        return [
            replace(guesses[at], ahead=ahead[at], misfit=misfits[at])
            for at in best
            if misfits[at] < misfits[best[0]] + _HOPELESS
        ]
