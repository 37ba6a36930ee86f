"""Runs every test of leakage that suits an operation."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from os import PathLike

from curvesmith.bundle import Bundle
from curvesmith.errors import InputError
from curvesmith.studies.choices import Inputs
from curvesmith.studies.leakage.inputs import held_inputs
from curvesmith.studies.leakage.profiling import Profile, has_classifiers, profile
from curvesmith.studies.leakage.traces import VariableTime
from curvesmith.studies.leakage.tvla import Comparison, Experiment, Timing
from curvesmith.studies.subject import Progress, Subject

_FEWEST_TRACES, _FEWEST_PROFILED = 4, 10


@dataclass(frozen=True)
class Assessment:
    """`timings` has one for each choice of inputs. `omitted` says which tests could not run, and why."""

    operation: str
    comparisons: Sequence[Comparison]
    timings: Sequence[Timing]
    profiles: Sequence[Profile]
    omitted: Sequence[str]

    @property
    def timing_leaks(self) -> bool:
        return any(each.leaks for each in self.timings)

    @property
    def leaking_cycles(self) -> list[int]:
        """Those that any t-test flags, at any order."""
        return sorted({cycle for each in self.comparisons for cycles in each.flagged for cycle in cycles})

    @property
    def leaks(self) -> bool:
        return self.timing_leaks or bool(self.leaking_cycles) or any(each.leaks for each in self.profiles)


def assess_leakage(
    bundle: Bundle | str | PathLike[str],
    operation: str | None = None,
    *,
    traces: int = 10_000,
    order: int = 2,
    profiling: int = 200,
    inputs: Iterable[Inputs] = (),
    constant_bits: bool = False,
    places: int = 8,
    seed: int = 0,
    progress: Progress | None = None,
) -> Assessment:
    """Each t-test, up to that `order`, has two sets of `traces`: one with fixed secrets, and one with random.

    The single-trace analysis learns from `profiling` jobs. Either number may be 0, to leave that test out.
    Without `inputs`, all that suit the operation are tried. With `constant_bits`, the masks are stuck.
    Each test names the stores behind so many `places` that leak.
    """
    if 0 < traces < _FEWEST_TRACES or traces < 0:
        raise InputError(f"a t-test needs at least {_FEWEST_TRACES} traces; give 0 to leave it out")
    if 0 < profiling < _FEWEST_PROFILED or profiling < 0:
        raise InputError(f"profiling needs at least {_FEWEST_PROFILED} traces; give 0 to leave it out")
    if order not in (1, 2):
        raise InputError(f"a t-test has the order 1 or 2, not {order}")
    subject = Subject.of(bundle, operation, constant_bits, seed, progress)
    subject.require_secret()
    asked, omitted = [Inputs(each) for each in inputs], []
    chosen = {each: held for each in asked or Inputs if (held := held_inputs(subject, each)) is not None}
    for each in (each for each in asked if each not in chosen):
        raise InputError(
            f"'{subject.operation}' takes no such point on this curve; leave out --inputs {each}"
        )
    if not asked and not chosen[Inputs.FIXED] and len(subject.secrets) == 1:  # the two tests would be one
        del chosen[Inputs.FIXED]

    comparisons, timings = [], []
    for each, held in chosen.items() if traces else ():
        found, timing = Experiment(subject, each, held).run(2 * traces, order, places)
        comparisons += found
        timings.append(timing)

    # Each choice costs a profiling of its own, so by default only the two that differ most get one.
    usual = [Inputs.RANDOM, Inputs.ZERO]
    profiles = []
    if profiling and subject.bundle.manifest.word_port:
        omitted.append("a word-serial core has no digit unit, so no classifier can be told its digits")
    elif profiling and not has_classifiers():
        omitted.append('the single-trace analysis needs scikit-learn; install the extra "evaluation"')
    for each in asked or usual if profiling and not omitted else ():
        try:
            if each in chosen and (read := profile(subject, each, chosen[each], profiling, places)):
                profiles.append(read)
            elif each in chosen:
                omitted.append(f"with {each} inputs, a job takes no secret digits for a classifier to read")
        except VariableTime:
            omitted.append("the steps of different jobs do not line up, so no classifier was trained")
            break
    if not all(each.horizontal for each in profiles):
        omitted.append("the horizontal attack needs this release's microcode; build the bundle again")
    if not (comparisons or profiles):
        raise InputError(f"nothing was tested: {'; '.join(omitted) or 'both numbers of traces are 0'}")
    return Assessment(subject.operation, comparisons, timings, profiles, omitted)
