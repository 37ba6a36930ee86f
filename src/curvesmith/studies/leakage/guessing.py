"""The cycle-exact model under an attacker's guesses, and the order in which to guess.

Wherever the microcode reads a digit or tests a bit, it asks a *question*. The answer may show in the values
only much later, after further questions, so questions are decided in the order in which they show.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, product
from math import inf, prod
from typing import NamedTuple

from curvesmith.compiler.machine import Opcode
from curvesmith.compiler.model import Execution, Inputs, Model
from curvesmith.design import Core
from curvesmith.design.vectors import Vector
from curvesmith.design.vectors.vector import code_of
from curvesmith.errors import CheckError

#: Questions that show within so many cycles are decided together, if they have at most so many answers.
_TOGETHER, _MOST_ANSWERS = 64, 16

Answers = Mapping[int, int]  # by the question's number


class Question(NamedTuple):
    cycle: int
    word: int
    opcode: Opcode
    answer: int


class Replay(Execution):
    """A job with stuck masks. Where it has no guess, it takes its own scalar's answer."""

    def __init__(self, core: Core, model: Model, job: Vector) -> None:
        operands = {**core.suite.operands(job), "random": 0, "blinder": 0}
        jobs = [Inputs(job.k, job.x, job.y, operands)] * model.machine.jobs
        super().__init__(model, jobs, code_of(core.program.interface, job))
        self.transfers = []
        self.asked: list[Question] = []
        self._guessed: Answers = {}
        self._number = -1

    def guessing(self, answers: Answers) -> "Replay":
        """A copy with further answers, and no transfers or questions so far."""
        other = self.fork()
        pending = {number: answer for number, answer in self._guessed.items() if number > self._number}
        other._guessed, other.transfers, other.asked = {**pending, **answers}, [], []
        return other

    def _told(self, opcode: Opcode, value: int) -> int:
        self._number += 1
        self.asked.append(Question(self._cycle, self._address, opcode, value))
        return self._guessed.get(self._number, value)


@dataclass(frozen=True)
class Round:
    """Tries each of the `answers` from cycle `start` to `end`. Later rounds ask from `settled` on."""

    answers: Sequence[Answers]
    start: int
    settled: int
    end: float


def rounds(known: Sequence[Replay], walker: Replay, steps: Sequence[int]) -> Iterator[Round]:
    """`known` are finished jobs, and `walker` is the first of them afresh.

    A word may get any answer that it ever got. One that always got the same is no question, and neither
    is a bit that is tested after the `steps` of the main loop, whose number follows from their result.
    """
    seen: defaultdict[int, set[int]] = defaultdict(set)
    for each in (each for replay in known for each in replay.asked):
        seen[each.word].add(each.answer)
    asked, showing = known[0].asked, defaultdict(list)
    end = 2 * steps[-1] - steps[-2] if len(steps) > 1 else inf
    for number, (cycle, word, opcode, answer) in enumerate(asked):
        if (others := seen[word] - {answer}) and (opcode is Opcode.DIGIT or cycle < end):
            walker.run(cycle)
            showing[_first_effect(known[0], walker, {number: min(others)}, cycle)].append(number)
    showing.pop(inf, None)

    groups: dict[float, list[int]] = {}
    for shown, numbers in sorted(showing.items()):
        last = next(reversed(groups), -inf)
        size = prod(len(seen[asked[number].word]) for number in (*groups.get(last, ()), *numbers))
        is_near = shown < last + _TOGETHER and size <= _MOST_ANSWERS
        groups.setdefault(last if is_near else shown, []).extend(numbers)

    # Where two digits of an unrolled loop show early, the first is judged by its own share of the loop too.
    shows, members = [*groups, inf], list(groups.values())
    spans = [inf, inf, *(after - before for before, after in zip(shows, shows[2:], strict=False)), inf]
    start = 0
    for place, numbers in enumerate(members):
        settled = min((asked[min(each)].cycle for each in members[place + 1 :]), default=start)
        choices = product(*(sorted(seen[asked[number].word]) for number in numbers))
        answers = [dict(zip(numbers, each, strict=True)) for each in choices]
        span = min(spans[place], spans[place + 2])
        yield Round(answers, start, settled, max(shows[place + 1], shows[place] + (span < inf and span // 2)))
        start = settled


def _first_effect(whole: Replay, walker: Replay, answers: Answers, cycle: int) -> float:
    """The first cycle in which other answers change more than the tested bit itself."""
    probe, usual, place = walker.guessing(answers), whole.transfers or (), len(walker.transfers or ())
    for until in count(cycle + _TOGETHER, _TOGETHER):
        probe.transfers = []
        try:
            has_ended = bool(probe.run(until))
        except CheckError:  # no scalar has such digits
            has_ended = True
        for one, other in zip(probe.transfers, usual[place : place + len(probe.transfers)], strict=False):
            if one.first ^ other.first > 1 or one.second ^ other.second > 1:
                return one.cycle
        if has_ended:
            break
        place += len(probe.transfers)
    return inf
