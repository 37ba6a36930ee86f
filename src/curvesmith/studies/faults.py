"""Flips one flip-flop or memory bit in each of many simulated jobs, and sorts what the core then shows."""

from collections import Counter
from dataclasses import dataclass
from enum import StrEnum
from os import PathLike
from random import Random

from curvesmith.bundle import Bundle, open_bundle
from curvesmith.design.vectors import expected, random_vectors
from curvesmith.flows.probing import ProbedRun, Trial, probe
from curvesmith.program.block import Status
from curvesmith.program.interpreter import Outcome


class Effect(StrEnum):
    RIGHT = "right result"
    FAULT = "fault reported"
    REFUSED = "refused with another status"
    HUNG = "hung"
    FALSE_INFINITY = "false infinity"
    WRONG = "wrong result"


@dataclass(frozen=True)
class Campaign:
    """`escapes` has the register and the cycle of each flip that gave a wrong result or a false infinity."""

    state_bits: int
    counts: Counter[Effect]
    escapes: list[tuple[str, int]]


def inject_faults(
    bundle: Bundle | str | PathLike[str], *, runs: int = 1000, operation: str = "kp", seed: int = 0
) -> Campaign:
    """Every stored bit and every cycle of the job is as likely as any other."""
    bundle = open_bundle(bundle)
    random, cycles = Random(seed), bundle.manifest.operation_cycles.get(operation, 1)
    trials = [
        Trial(vector, flip=(random.randint(1, cycles), random.getrandbits(48)))
        for vector in random_vectors(bundle.curve, runs, seed, operation)
    ]
    found = probe(bundle, trials, seed=seed)
    effects = [effect_of(bundle, each) for each in found.runs]
    escapes = [
        (each.flipped or "", trial.flip[0])
        for trial, each, effect in zip(trials, found.runs, effects, strict=True)
        if effect in (Effect.WRONG, Effect.FALSE_INFINITY)
    ]
    return Campaign(found.state_bits, Counter(effects), escapes)


def effect_of(bundle: Bundle, probed: ProbedRun) -> Effect:
    outcome = probed.run.outcome
    if outcome is None:
        return Effect.HUNG
    if outcome == expected(bundle.curve, probed.run.vector):
        return Effect.RIGHT
    if outcome.status is Status.INFINITY:
        return Effect.FALSE_INFINITY
    if outcome.status is Status.OK or outcome != Outcome(outcome.status):
        return Effect.WRONG
    return Effect.FAULT if outcome.status is Status.FAULT else Effect.REFUSED
