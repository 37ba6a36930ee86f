"""A profiled single-trace analysis: classifiers learn the digits from known jobs, and read those of others.

Each sees one step's cycles, and a quarter of each neighbour's. It learns the digit; whether that differs from
the one before, which in a ladder is the swap; and, where a digit is more than a bit, its sign.
"""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray

from curvesmith.flows.course import LAG
from curvesmith.studies.choices import Inputs
from curvesmith.studies.leakage.horizontal import Pursuit, pursue
from curvesmith.studies.leakage.moments import FALSE_ALARM, Floats, Moments
from curvesmith.studies.leakage.places import Place, stacked_details, strongest_stores
from curvesmith.studies.leakage.traces import STREAM, Traces, labelled_traces
from curvesmith.studies.subject import Subject

#: A classifier may do this much better than the best constant guess.
MARGIN = 0.05
#: The jobs that are read, after the profiling.
ATTACKED = 100
#: The steps in which the stores are looked at.
_DETAILED_STEPS = 12
#: An attacker tries two values in at most this many steps, and in at most one step in so many.
_MOST_DOUBTS = 16
_TREE_FEATURES = 192
_RARE, _FEW_CLASSES, _FEWEST_EXAMPLES = 0.2, 16, 10

Labels = NDArray[np.int64]


@dataclass(frozen=True)
class Reading:
    """The share of the steps that a classifier read right, and the jobs in which it read them all."""

    target: str
    classifier: str
    accuracy: float
    constant_guess: float
    whole_jobs: int
    leaks: bool

    @property
    def advantage(self) -> float:
        return self.accuracy - self.constant_guess


@dataclass(frozen=True)
class Profile:
    """`recovered` counts the attacked jobs whose scalar some classifier gave whole, from one trace.

    `t[target]` compares its two halves in each of the `offsets`, which are cycles from a step's start.
    `horizontal` is the template attack on the same traces, if the bundle's microcode could be modelled.
    """

    inputs: Inputs
    profiled: int
    attacked: int
    steps: int
    readings: Sequence[Reading]
    recovered: int
    offsets: range
    t: Mapping[str, Floats]
    places: Mapping[str, Sequence[Place]]
    horizontal: Pursuit | None = None

    @property
    def leaks(self) -> bool:
        return any(each.leaks for each in (*self.readings, self.horizontal) if each)

    @property
    def summary(self) -> str:
        return f"{self.recovered} of {self.attacked} scalars recovered after {self.profiled:,} profiling jobs"


def has_classifiers() -> bool:
    return find_spec("sklearn") is not None


def profile(
    subject: Subject, inputs: Inputs, held: Mapping[str, int], profiled: int, places: int
) -> Profile | None:
    """None if the jobs take no secret digits. The stores are named at so many `places` of each target."""
    batches = list(labelled_traces(subject, profiled + ATTACKED, held))
    starts = batches[0].steps.starts
    if not len(starts):
        return None
    kinds = _kinds_of_step(batches[0])
    length = batches[0].toggles.shape[1]
    period = int(np.median(np.diff(starts[kinds[0]]))) if len(starts) > 1 else length - int(starts[0])
    offsets = range(-(period // 4), period + period // 4)
    cycles = np.clip(starts[:, None] + np.array(offsets), 0, length - 1)
    features = np.concatenate([each.toggles.astype(np.float32)[:, cycles] for each in batches])
    digits = np.concatenate([each.steps.digits for each in batches])
    is_binary = len(np.unique(digits)) <= 2
    # A ladder starts as if after a 1.
    targets = {"digit": digits, "change of digit": (np.diff(digits, axis=1, prepend=1) != 0).astype(np.int64)}
    targets |= (
        {} if is_binary else {"sign of digit": (2 * digits > digits.min() + digits.max()).astype(np.int64)}
    )

    readings, is_recovered = [], np.zeros(ATTACKED, bool)
    for target, labels in targets.items():
        guess = _constant_guess(labels, profiled)
        for name, chances in _chances(features, labels, kinds, profiled, subject.seed).items():
            truth = np.searchsorted(np.unique(labels), labels[profiled:])
            readings.append(_reading(target, name, chances.argmax(axis=2) == truth, guess))
            if is_binary or labels is digits:
                is_recovered |= _is_within_reach(chances, truth)

    halves = {target: _halves(labels) for target, labels in targets.items()}
    t = {target: _compared(features, half) for target, half in halves.items()}
    found = Profile(
        inputs,
        profiled,
        ATTACKED,
        len(starts),
        readings,
        int(is_recovered.sum()),
        offsets,
        {target: each[0] for target, each in t.items()},
        {},
        pursue(subject, batches[0], held),
    )
    if not (places and any(each.leaks for each in readings)):
        return found
    return replace(found, places=_located(subject, batches[0], offsets, halves, t, places))


def _kinds_of_step(traces: Traces) -> list[Labels]:
    """Where a loop is unrolled, steps begin at different microwords, and each kind needs its own classifier.

    The steps at a rare word, such as the first of a pipelined loop, go with the commonest kind.
    """
    words = np.array([traces.lines[cycle + LAG].address for cycle in traces.steps.starts])
    found, sizes = np.unique(words, return_counts=True)
    others = [word for word, size in zip(found, sizes, strict=True) if 1 < size >= _RARE * len(words)]
    others = [word for word in others if word != found[sizes.argmax()]]
    return [np.flatnonzero(~np.isin(words, others)), *(np.flatnonzero(words == word) for word in others)]


def _classifiers(classes: int, features: int, seed: int) -> dict[str, Any]:
    """The quadratic one sees the product of any two cycles, which is where two shares meet."""
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
    from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
    from sklearn.feature_selection import SelectKBest
    from sklearn.pipeline import make_pipeline

    linear = LinearDiscriminantAnalysis(solver="lsqr", shrinkage=1e-6)
    if classes > _FEW_CLASSES:  # each has too few examples for its mean in every cycle to be known
        both = {"linear": linear, "trees": RandomForestClassifier(40, min_samples_leaf=3, random_state=seed)}
        return {name: make_pipeline(SelectKBest(k=min(features, 100)), each) for name, each in both.items()}
    boosted = HistGradientBoostingClassifier(
        learning_rate=0.3,
        max_iter=60 if classes == 2 else 20,
        l2_regularization=1,
        early_stopping=True,
        random_state=seed,
    )
    return {
        "linear": linear,
        "quadratic": QuadraticDiscriminantAnalysis(solver="eigen", shrinkage=1e-5, tol=0),
        "trees": make_pipeline(SelectKBest(_promise, k=min(features, _TREE_FEATURES)), boosted),
    }


def _promise(features: Floats, labels: Labels) -> Floats:
    """A cycle is worth the trees' time if its mean or its spread tells the label, or if it is quiet.

    Where few bits toggle, a share can be read exactly, though it tells nothing by itself.
    """
    from sklearn.feature_selection import f_classif

    spreads = features.var(axis=0)
    scores = [f_classif(each, labels)[0] for each in (features, features**2)] + [-spreads]
    ranks = [np.argsort(np.argsort(np.where(spreads > 0, each, -np.inf))) for each in scores]
    return np.asarray(np.max(ranks, axis=0), np.float64)


def _chances(
    features: NDArray[np.float32], labels: Labels, kinds: Sequence[Labels], profiled: int, seed: int
) -> dict[str, Floats]:
    """What each classifier makes of the jobs after the first `profiled`, by job, step and label."""
    from sklearn.preprocessing import StandardScaler
    from threadpoolctl import threadpool_limits

    values = np.unique(labels)
    found: dict[str, Floats] = {}
    # One thread gives the same answer on any machine. Cycles that never vary draw warnings, and do no harm.
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        for steps in kinds:
            known, unknown = (
                part[:, steps].reshape(-1, features.shape[2]).astype(np.float64)
                for part in np.split(features, [profiled])
            )
            scaler, answers = StandardScaler(copy=False, with_std=False), labels[:profiled, steps].ravel()
            known, unknown = scaler.fit_transform(known), scaler.transform(unknown)
            seen, sizes = np.unique(answers, return_counts=True)
            if len(values) <= _FEW_CLASSES:
                is_kept = np.isin(answers, seen := seen[sizes >= min(_FEWEST_EXAMPLES, sizes.max())])
                known, answers = (known, answers) if is_kept.all() else (known[is_kept], answers[is_kept])
            for name, classifier in _classifiers(len(values), features.shape[2], seed).items():
                chances = found.setdefault(name, np.zeros((ATTACKED, labels.shape[1], len(values))))
                read = (
                    classifier.fit(known, answers).predict_proba(unknown)
                    if len(seen) > 1
                    else np.ones(len(unknown))
                )
                cells = np.ix_(np.arange(ATTACKED), steps, np.searchsorted(values, seen))
                chances[cells] = read.reshape(ATTACKED, len(steps), -1)
    return found


def _is_within_reach(chances: Floats, truth: Labels) -> NDArray[np.bool_]:
    """Whether each job is read whole, once the runner-up is tried in its few most doubtful steps.

    The public result tells an attacker which try is right.
    """
    ranked = np.argsort(-chances, axis=2, kind="stable")[..., :2]
    best = np.take_along_axis(chances, ranked, axis=2)
    doubts = np.argsort(np.argsort(best[..., 0] - best[..., -1], axis=1, kind="stable"), axis=1)
    is_tried = doubts < min(_MOST_DOUBTS, truth.shape[1] // _MOST_DOUBTS)
    return np.asarray(((ranked[..., 0] == truth) | (is_tried & (ranked[..., -1] == truth))).all(axis=1))


def _constant_guess(labels: Labels, profiled: int) -> float:
    """What needs no trace: one guess for all steps, or for each step the commonest in the profiling."""
    from scipy import stats

    attacked = labels[profiled:]
    guesses = stats.mode(attacked.ravel()).mode, stats.mode(labels[:profiled]).mode
    return max(float(np.mean(attacked == guess)) for guess in guesses)


def _reading(target: str, name: str, is_right: NDArray[np.bool_], guess: float) -> Reading:
    """With few steps, chance alone may pass the margin, so the excess must also be significant."""
    from scipy import stats

    accuracy, chance = float(is_right.mean()), stats.binom.sf(is_right.sum() - 1, is_right.size, guess)
    leaks = bool(accuracy > guess + MARGIN and chance < FALSE_ALARM)
    return Reading(target, name, accuracy, guess, int(is_right.all(axis=1).sum()), leaks)


def _halves(labels: Labels) -> NDArray[np.bool_]:
    return np.asarray(labels > labels.mean())


def _compared(features: NDArray[Any], halves: NDArray[np.bool_]) -> Floats:
    """t at each order for each feature, from `features[job, step, feature]`."""
    moments = Moments()
    for step in range(halves.shape[1]):
        moments.add(features[:, step].T, np.c_[halves[:, step], ~halves[:, step]])
    return np.nan_to_num([moments.welch((0, 1), order).t for order in (1, 2)])


def _located(
    subject: Subject,
    traces: Traces,
    offsets: range,
    halves: Mapping[str, NDArray[np.bool_]],
    t: Mapping[str, Floats],
    most: int,
) -> dict[str, list[Place]]:
    """Runs the first batch again, and counts each store's toggles where a step tells most."""
    starts, strongest = traces.steps.starts, {}
    for target, each in t.items():
        ranked = np.argsort(-np.abs(each).max(axis=0))[:most]
        strongest[target] = sorted(ranked.tolist())
    columns = sorted({column for each in strongest.values() for column in each})
    steps = np.unique(np.linspace(len(starts) // 4, len(starts) - 1, _DETAILED_STEPS, dtype=int))
    cycles = np.clip(starts[steps, None] + np.array(offsets)[columns], 1, traces.toggles.shape[1] - 1)
    detailed = np.unique(cycles)
    recording = subject.run(traces.jobs, STREAM, 0, toggles=True, detailed=detailed.tolist())
    details = stacked_details(recording)[np.searchsorted(detailed, cycles)]  # by step, column, store and job
    features = details.reshape(len(steps), -1, len(traces.jobs)).transpose(2, 0, 1)
    found: dict[str, list[Place]] = {}
    for target, chosen in strongest.items():
        by_store = _compared(features, halves[target][: len(traces.jobs), steps]).reshape(2, len(columns), -1)
        for column in chosen:
            order, place = int(np.abs(t[target][:, column]).argmax()), columns.index(column)
            if stores := strongest_stores(list(recording.details), by_store[order, place]):
                cycle, value = int(cycles[0, place]), float(t[target][order, column])
                line = traces.lines[cycle]
                found.setdefault(target, []).append(Place(cycle, order + 1, value, line, len(starts), stores))
    return found
