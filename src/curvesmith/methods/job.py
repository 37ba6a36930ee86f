"""What every method starts from: the curve in a model that suits it, the checks on P, and the way out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count

from curvesmith import Curve, Point, formulas, is_prime
from curvesmith.field import Field, PrimeField
from curvesmith.formulas import Formula, Ladder
from curvesmith.language.environment import ProtocolOptions
from curvesmith.methods.models import Affine, Model, field_of, models
from curvesmith.program.block import Kind, Op, Status, Variable
from curvesmith.program.builder import Builder, Value
from curvesmith.program.port import PortDigits
from curvesmith.program.structure import Body, If, Stop

#: The input point, in the model's affine coordinates.
X, Y = Variable("x"), Variable("y")
#: Set when a check has failed, which is public.
REFUSED = Variable("refused", Kind.FLAG)
STOP_IF_REFUSED = If(REFUSED, (Stop(),))

#: P is an affine neutral element, which the model has at infinity, or for which another point stands in.
#: X and Y then mean nothing.
_NEUTRAL = Variable("P is neutral", Kind.FLAG)


@dataclass(frozen=True)
class Job:
    """`coordinates` and `width` are None where the method may choose.

    `sources` names the user's formulas, and `port` has the user's recoding. A programmable core that
    `loads_order` holds n in its registers. Any `stand_in` is multiplied in place of an affine neutral point.
    """

    curve: Curve
    method: str
    coordinates: str | None = None
    width: int | None = None
    sources: Mapping[str, str] = field(default_factory=dict)
    port: PortDigits | None = None
    programmable: bool = False
    protected: bool = False
    loads_order: bool = False
    options: ProtocolOptions = field(default_factory=ProtocolOptions)
    stand_in: Point | None = None

    @cached_property
    def field(self) -> Field:
        """A programmable core takes only its width from this, and is widened for an order that needs it."""
        return self.registers if self.loads_order else field_of(self.curve)

    @cached_property
    def registers(self) -> Field:
        """A field as wide as a register that holds both a coordinate and a scalar."""
        curve = self.curve
        if curve.scalar_bits == curve.field_bits or curve.polynomial:
            return field_of(curve)
        if curve.order and curve.order_is_prime and not self.programmable:
            return PrimeField(curve.order)
        return PrimeField(next(filter(is_prime, count(1 << curve.scalar_bits - 1))))

    @cached_property
    def model(self) -> Model:
        """The nearest model that has what the design asks for."""

        def suits(model: Model) -> bool:
            ladders = formulas.ladder_names(model.shape)
            names = formulas.coordinate_names(model.shape)
            if self.coordinates is not None:
                return self.coordinates in names
            if self.method == "ladder" and set(self.sources) <= {"ladder"}:
                return bool(ladders)
            return names != ladders

        if self.programmable:
            return Model(self.curve, loaded=True)
        candidates = models(self.curve)
        return next(filter(suits, candidates), candidates[0])

    @cached_property
    def formulas(self) -> Mapping[str, Formula | Ladder]:
        return {
            operation: formulas.load(source, shape=self.model.shape, operation=operation)
            for operation, source in self.sources.items()
        }

    @property
    def has_odd_order(self) -> bool:
        """Whether the curve is known to have no point of order two."""
        order, cofactor = self.curve.order, self.curve.cofactor
        return not self.programmable and (order or 0) * (cofactor or 0) % 2 == 1

    def block(self, name: str) -> Builder:
        return Builder(name, self.field)

    def parameters(self, block: Builder, formula: Formula | Ladder | None = None) -> dict[str, Value]:
        """The model's parameters, with any roots of them that the formula uses."""
        if self.model.loaded:
            return self.model.published(block)
        constants = formula.constants(self.field, self.model.constants) if formula else self.model.constants
        return {name: block.constant(value) for name, value in constants.items()}

    def checks(self) -> Body:
        """Reads P into X and Y, and stops unless it is on the curve. The scalar is recoded meanwhile."""
        block = self.block("checks")
        self.check(block)
        return block.build(), STOP_IF_REFUSED

    def check(self, block: Builder) -> None:
        block.recode()
        x, y = (block.emit(Op.INPUT, attribute=port) for port in "xy")
        out_of_range = ~block.all_of(block.emit(Op.IN_RANGE, attribute=port) for port in "xy")
        off_curve = ~self.model.is_on_curve(x, y)
        block.report(Status.OUT_OF_RANGE, out_of_range)
        block.report(Status.NOT_ON_CURVE, off_curve)
        block[REFUSED] = out_of_range | off_curve
        if self.stand_in is None:
            block.assign((X, Y, _NEUTRAL), self.model.enter(x, y))
        else:
            at_x, at_y = _constants(block, self.curve.neutral)
            block[_NEUTRAL] = x.equals(at_x) & y.equals(at_y)
            x, y = map(block[_NEUTRAL].select, _constants(block, self.stand_in), (x, y))
            block.assign((X, Y), self.model.enter(x, y)[:2])

    def refuse(self, status: Status, flag: Value) -> Value:
        """Reports a fault of the model's point, unless that only stands in for the neutral element."""
        flag &= ~self._is_neutral(flag.builder)
        flag.builder.report(status, flag)
        return flag

    def release(self, result: Affine) -> None:
        """Ends the job with a point of the model."""
        block = result.x.builder
        is_neutral = self._is_neutral(block)
        if self.stand_in is None:
            x, y, infinite = self.model.leave(result._replace(infinite=result.infinite | is_neutral))
        else:
            x, y, infinite = self.model.leave(result)
            x, y = map(is_neutral.select, _constants(block, self.curve.neutral), (x, y))
            infinite &= ~is_neutral
        block.report(Status.INFINITY, infinite)
        block.output(x, y)

    def release_neutral(self, block: Builder) -> None:
        """Ends the job with the curve's own neutral element, which needs no map."""
        neutral = self.curve.neutral
        block.report(Status.INFINITY, block.flag(neutral.is_infinity))
        block.output(*_constants(block, neutral))

    def _is_neutral(self, block: Builder) -> Value:
        return block[_NEUTRAL] if self.model.maps or self.stand_in is not None else block.flag(False)


def _constants(block: Builder, point: Point) -> tuple[Value, Value]:
    return block.constant(point.x or 0), block.constant(point.y or 0)
