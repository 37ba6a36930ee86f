"""Ladders, which have their own state, start and ending."""

from collections.abc import Collection, Mapping

from curvesmith.errors import InputError
from curvesmith.field import Field
from curvesmith.formulas.assumptions import Assumptions
from curvesmith.formulas.expressions import Ring, Routine, V, evaluate, run
from curvesmith.formulas.shapes import Shape
from curvesmith.formulas.syntax import Document, Line

HEADINGS = ("start", "step", "end")


class Ladder:
    """A ladder for kP, where P = (x, y) has prime order n ≥ 11.

    `start` takes the leading one of k, and `step` each lower bit; for a 0 bit, the pairs in `swaps` are
    exchanged before and after the step. `end` gives kP if k > 1 and no prefix of k is 0 or −1 modulo n.
    """

    operation = "ladder"

    def __init__(self, document: Document, shape: Shape) -> None:
        document.allow("shape", "operation", "parameter", "assume", "state", "swap", "subgroup")
        if document.body.body:
            raise document.body.body[0].error("this assignment is in no section", "put it under `start`")
        for keyword in ("state", "swap", "subgroup"):
            if not document.all(keyword):
                raise InputError(f"{document.name}: there is no `{keyword}` line; a ladder needs one")
        self.name, self.source, self.text = document.name, document.source, document.text
        self.shape = shape
        self.state = document.words("state")
        self.swaps = tuple(_pair(line, self.state) for line in document.all("swap"))
        curve = shape.parameter_names
        relations = map(document.relation, document.all("assume"))
        self.assumptions = Assumptions.read(relations, curve, document.words("parameter"))
        known = (*curve, *self.assumptions.names, *self.state)
        self._start = document.routine(
            document.section("start"), {*known, "x", "y"} - {*self.state}, self.state
        )
        self._step = document.routine(document.section("step"), (*known, "x", "y"), self.state)
        self.endings: list[tuple[Assumptions, Routine]] = [
            (
                _condition(document, section.heading, curve),
                document.routine(section, (*known, "x", "y"), ("x3", "y3")),
            )
            for section in document.sections
            if section.heading.keyword == "end"
        ]
        if not self.endings or self.endings[-1][0].conditions:
            raise InputError(f"{self.name}: some curves have no ending; finish with a plain `end` section")
        tests = [document.relation(line, ("=", "!=")) for line in document.all("subgroup")]
        self._zero = [test.difference(known) for test in tests if test.equal]
        self._nonzero = [test.difference(known) for test in tests if not test.equal]

    def __repr__(self) -> str:
        return f"<Ladder {self.name}>"

    @property
    def standalone_text(self) -> str:
        return self.text

    def fits(self, field: Field, parameters: Mapping[str, int]) -> bool:
        """Whether the ladder's assumptions hold on this curve."""
        return self.assumptions.hold(field, parameters)

    def start(self, ring: Ring[V], parameters: Mapping[str, V], x: V, y: V) -> dict[str, V]:
        values = self._run(self._start, ring, parameters, {"x": x, "y": y})
        return {name: values[name] for name in self.state}

    def step(
        self, ring: Ring[V], parameters: Mapping[str, V], state: Mapping[str, V], x: V, y: V
    ) -> dict[str, V]:
        """The state after a 1 bit. `state` may omit a name that the step writes without reading."""
        values = self._run(self._step, ring, parameters, {**state, "x": x, "y": y})
        return {name: values[name] for name in self.state}

    def end(
        self,
        ring: Ring[V],
        parameters: Mapping[str, V],
        constants: Mapping[str, int],
        field: Field,
        state: Mapping[str, V],
        x: V,
        y: V,
    ) -> tuple[V, V]:
        """kP in affine coordinates, by the first ending that suits the curve with `constants` over `field`."""
        ending = next(routine for condition, routine in self.endings if condition.hold(field, constants))
        values = self._run(ending, ring, parameters, {**state, "x": x, "y": y})
        return values["x3"], values["y3"]

    def subgroup(
        self, ring: Ring[V], parameters: Mapping[str, V], state: Mapping[str, V]
    ) -> tuple[list[V], list[V]]:
        """From the state at k = (n − 1)/2: what must be zero, and what must not, for nP to be neutral."""
        values = {**self.assumptions.extend(ring, parameters), **state}
        return (
            [evaluate(test, ring, values) for test in self._zero],
            [evaluate(test, ring, values) for test in self._nonzero],
        )

    def _run(
        self, routine: Routine, ring: Ring[V], parameters: Mapping[str, V], inputs: Mapping[str, V]
    ) -> dict[str, V]:
        return run(routine, ring, {**self.assumptions.extend(ring, parameters), **inputs})


def _pair(line: Line, state: Collection[str]) -> tuple[str, str]:
    match line.words(state):
        case (first, second) if first != second:
            return first, second
    raise line.error("a swap takes two names from the state", "write one `swap` line for each pair")


def _condition(document: Document, heading: Line, curve: Collection[str]) -> Assumptions:
    """The condition of `end if a = 0`; that of a plain `end` always holds."""
    words, condition = document.conditional(heading)
    if words:
        raise heading.error("text follows `end`", "write `end`, or a condition such as `end if a = 0`")
    return Assumptions.read(condition, curve, ())
