"""The tests of one core: its jobs, and what each must give."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from random import Random
from typing import Literal

from curvesmith import Curve
from curvesmith.design.vectors import engine, library
from curvesmith.design.vectors.own import OwnOperation
from curvesmith.design.vectors.vector import SEEDED, Vector, is_unassigned, job_with, loaded_by, unassigned
from curvesmith.errors import InputError
from curvesmith.program.block import Op, Status
from curvesmith.program.interpreter import Outcome
from curvesmith.program.signature import Interface
from curvesmith.program.structure import Program

#: Among mixed jobs, one in this many is bad.
_MIX = 3


@dataclass(frozen=True)
class Suite:
    """`loaded` has the operands of a programmable core.

    `program` is called for a user's operation, and to learn which operations of a protected core need random
    bits, unless `randomised` names them.
    """

    interface: Interface
    curve: Curve | None
    loaded: Mapping[str, int]
    protected: bool
    program: Callable[[], Program]
    randomised: frozenset[str] | None = field(default=None, kw_only=True)
    _own: dict[str, OwnOperation] = field(default_factory=dict, init=False, repr=False, compare=False)

    def on(self, curve: Curve) -> "Suite":
        """That of a programmable core with another curve in it."""
        return replace(self, curve=curve, loaded=loaded_by(curve) if self.loaded else {})

    def offering(self, operation: str) -> "Suite":
        """That of the curve on which a job of the operation runs, unless the job names one."""
        return self

    def succeeding(self, operation: str, count: int, seed: int = 0) -> list[Vector]:
        random = Random(seed)
        return [self._succeeding(operation, random) for _ in range(count)]

    def mixed(self, operation: str, count: int, seed: int = 0) -> list[Vector]:
        """Random jobs. Every third has a bad input, and those take the operation's refusals in turn."""
        jobs, random = self.succeeding(operation, count, seed), Random(seed)
        for turn, place in enumerate(range(_MIX - 1, count, _MIX)):
            refusals: dict[Status, list[Vector]] = {}
            for case in self._hard_cases(jobs[place], random):
                if (status := self.expected(case).status) not in (Status.OK, Status.INFINITY, Status.FAULT):
                    refusals.setdefault(status, []).append(case)
            if statuses := sorted(refusals, reverse=True):
                jobs[place] = random.choice(refusals[statuses[turn % len(statuses)]])
        return jobs

    def standard(self, operations: Iterable[str] | None = None) -> list[Vector]:
        """A job that succeeds for each of the operations, and then one for each check that a job can fail."""
        usual = [self.succeeding(name, 1)[0] for name in operations or self.interface.signatures]
        jobs = usual + [case for job in usual for case in self._hard_cases(job, Random(0))]
        if not operations and len(self.interface.signatures) > 1:
            jobs.append(Vector(0, 0, 0, operation=unassigned(self.interface.unassigned_code)))
        return jobs

    def source(self, vector: Vector) -> Literal["engine", "reference", "interpreter"]:
        """What gives the job's expected outcome."""
        if own := self._own_of(vector):
            return "reference" if own.has_reference(vector) else "interpreter"
        return "engine"

    def expected(self, vector: Vector) -> Outcome:
        if is_unassigned(vector):
            return Outcome(Status.UNSUPPORTED)
        if own := self._own_of(vector):
            return own.expected(self._with_curve(vector))
        return engine.expected(self._library_curve, vector, self.interface.signatures[vector.operation])

    def is_right(self, vector: Vector, outcome: Outcome) -> bool:
        if is_unassigned(vector) or self._own_of(vector):
            return outcome == self.expected(vector) and engine.is_as_published(vector, outcome)
        signature = self.interface.signatures[vector.operation]
        return engine.is_right(self._library_curve, vector, outcome, signature)

    def interpreted(self, vector: Vector) -> Outcome | None:
        """For a user's operation."""
        own = self._own_of(vector)
        return own.interpret(self._with_curve(vector))[0] if own else None

    def outputs(self, vector: Vector, outcome: Outcome) -> dict[str, int]:
        """By their names in the operation's signature. A job that does not succeed has none."""
        if outcome.status is not Status.OK or is_unassigned(vector):
            return {}
        names = [each.name for each in self.interface.signatures[vector.operation].outputs]
        return dict(zip(names, outcome.results(len(names)), strict=True))

    def described(self, vector: Vector, outcome: Outcome) -> str:
        outputs = self.outputs(vector, outcome)
        return ", ".join(f"{name} = {value:#x}" for name, value in outputs.items()) or outcome.status.meaning

    def operands(self, vector: Vector) -> dict[str, int]:
        """With those that a programmable core takes."""
        return {**self.loaded, **self._with_curve(vector).operands}

    def _with_curve(self, vector: Vector) -> Vector:
        if not (self.loaded and vector.curve):
            return vector
        return replace(vector, operands={**loaded_by(vector.curve), **vector.operands})

    def _succeeding(self, operation: str, random: Random) -> Vector:
        if own := self._own_operation(operation):
            return own.succeeding(random)
        options = self.interface.signatures[operation].options
        return library.random_vector(self._library_curve, random, operation, options)

    def _hard_cases(self, job: Vector, random: Random) -> list[Vector]:
        if own := self._own_of(job):
            return own.standard[1:]
        curve, signature = self._library_curve, self.interface.signatures[job.operation]
        cases = list(library.hard_cases(curve, job, random))
        # Only a caller that writes the limbs by itself can give a long integer too many bits.
        widest = max(each.bits for each in signature.inputs)
        short = (each for each in signature.inputs if each.whole and each.bits < widest)
        cases += (job_with(job, **{each.name: 1 << each.bits}) for each in short)
        if self.loaded:
            cases += library.loaded_cases(curve, job)
        if self.protected and Status.FAULT in signature.statuses and self._needs_random_bits(job.operation):
            cases.append(job_with(job, **{SEEDED: 0}))
        return cases

    def _needs_random_bits(self, operation: str) -> bool:
        if self.randomised is not None:
            return operation in self.randomised
        program = self.program()
        return program.with_body(program.entries[operation]).uses(Op.IS_SEEDED)

    @property
    def _library_curve(self) -> Curve:
        if self.curve is None:
            raise InputError("the library's operations need a curve, and this design has none")
        return self.curve

    def _own_of(self, vector: Vector) -> OwnOperation | None:
        return None if is_unassigned(vector) else self._own_operation(vector.operation)

    def _own_operation(self, name: str) -> OwnOperation | None:
        if name not in self._own and not self.interface.signatures[name].is_library:
            self._own[name] = OwnOperation(self.program(), name, self.curve, self.loaded)
        return self._own.get(name)
