"""Gives each variable, temporary and constant a register, sharing those whose lives do not meet."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations, count

from curvesmith.compiler.instructions import Constant, Input, Place, Temporary, copy
from curvesmith.compiler.machine import PRODUCTS, Machine, Opcode
from curvesmith.compiler.schedule.search import Plan
from curvesmith.program.block import Block, Kind, Variable
from curvesmith.program.liveness import liveness
from curvesmith.program.structure import Program

#: A place; a temporary belongs to one block.
_Owner = tuple[Place, Block | None]
#: First and last cycle.
_Span = tuple[int, int]


@dataclass(frozen=True)
class Allocation:
    """Field registers count from 0. Flag registers count from 1, as flag 0 is always clear."""

    addresses: Mapping[_Owner, int]

    def address(self, place: Place, block: Block | None = None) -> int:
        return self.addresses[_owner(place, block)]

    @property
    def registers(self) -> int:
        return self._count(field=True)

    @property
    def flags(self) -> int:
        return self._count(field=False)

    def _count(self, *, field: bool) -> int:
        used = (
            address for (place, _), address in self.addresses.items() if (place.kind is Kind.FIELD) == field
        )
        return max(used, default=0) + 1


def allocate(program: Program, plans: Mapping[Block, Plan], machine: Machine) -> Allocation:

    def reads(block: Block, _: object) -> set[Variable]:
        """A reduction may read a variable that the block itself does not."""
        places = (
            (place for each in plans[block].instructions for place in each.reads) if block in plans else ()
        )
        return {
            *block.reads,
            *(each for each in places if isinstance(each, Variable) and each not in block.assignments),
        }

    after = liveness(program, reads).after
    conflicts: dict[_Owner, set[_Owner]] = {}
    for block, plan in plans.items():
        lives = _lives(plan, after.get(block, ()), machine)
        if machine.serial:  # whose constants and inputs have places of their own
            lives = {
                place: spans for place, spans in lives.items() if not isinstance(place, Constant | Input)
            }
        for place in lives:
            conflicts.setdefault(_owner(place, block), set())
        meeting = [
            (a, b)
            for a, b in combinations(lives, 2)
            if (a.kind is Kind.FIELD) == (b.kind is Kind.FIELD) and _meet(lives[a], lives[b])
        ]
        for a, b in (*meeting, *_telling_pairs(plan)):
            conflicts[_owner(a, block)].add(_owner(b, block))
            conflicts[_owner(b, block)].add(_owner(a, block))

    # A table's entries must be neighbours, so they are placed together, and first.
    groups: dict[object, dict[_Owner, int]] = defaultdict(dict)
    for owner in conflicts:
        place = owner[0]
        if isinstance(place, Variable) and place.position is not None:
            groups[place.name][owner] = place.position
        elif not isinstance(place, Constant):
            groups[owner][owner] = 0
    if machine.serial:
        _coalesce(groups, conflicts, _copies(plans))
    constants = [owner for owner in conflicts if isinstance(owner[0], Constant)]
    addresses = {owner: address for address, owner in enumerate(constants)}
    for group in sorted(groups.values(), key=_precedence):
        taken = {
            addresses[other] - position
            for owner, position in group.items()
            for other in conflicts[owner]
            if other in addresses
        }
        lowest = len(constants) if next(iter(group))[0].kind is Kind.FIELD else 1
        base = next(base for base in count(lowest) if base not in taken)
        addresses |= {owner: base + position for owner, position in group.items()}
    return Allocation(addresses)


def _telling_pairs(plan: Plan) -> Iterator[tuple[Place, Place]]:
    """Each candidate of a secret choice, with each sum that has a chosen value in it.

    Such a sum is more like the candidate that was chosen than the other, so it must overwrite neither.
    """
    candidates: list[Place] = []
    derived: set[Place | None] = set()
    for each in plan.instructions:
        if each.opcode is Opcode.CHOOSE:
            candidates += (place for place in each.reads if place.kind is Kind.FIELD and place != each.result)
            derived.add(each.result)
        elif each.opcode in PRODUCTS or derived.isdisjoint(each.reads):
            derived.discard(each.result)
        elif each.result and each.result.kind is Kind.FIELD:
            derived.add(each.result)
            yield from ((place, each.result) for place in candidates if place != each.result)


def _copies(plans: Mapping[Block, Plan]) -> Iterator[tuple[_Owner, _Owner]]:
    """The two places of each instruction that only moves a value."""
    for block, plan in plans.items():
        for each in plan.instructions:
            if each.result and len(each.reads) == 1 and each == copy(each.operands[0], each.result):
                yield _owner(each.result, block), _owner(each.reads[0], block)


def _coalesce(
    groups: dict[object, dict[_Owner, int]],
    conflicts: Mapping[_Owner, set[_Owner]],
    copies: Iterable[tuple[_Owner, _Owner]],
) -> None:
    """Gives the two places of a copy one register where their lives allow, so that it needs no word."""
    keys = {owner: key for key, group in groups.items() for owner in group}
    for pair in (pair for pair in copies if all(owner in keys for owner in pair)):
        single, other = sorted(pair, key=lambda owner: any(groups[keys[owner]].values()))
        moved, group = groups[keys[single]], groups[keys[other]]
        sharing = {owner for owner, position in group.items() if position == group[other]}
        if (
            moved is not group
            and not any(moved.values())
            and not any(conflicts[each] & sharing for each in moved)
        ):
            group |= dict.fromkeys(groups.pop(keys[single]), group[other])
            keys |= dict.fromkeys(moved, keys[other])


def _precedence(group: Mapping[_Owner, int]) -> tuple[int, bool, bool]:
    """Indices go before flags, so that they gather in a few registers, and only those need to be wide."""
    place, block = next(iter(group))
    return -len(group), place.kind is not Kind.INDEX, block is not None


def _owner(place: Place, block: Block | None) -> _Owner:
    return place, block if isinstance(place, Temporary) else None


def _meet(first: Iterable[_Span], second: list[_Span]) -> bool:
    return any(a <= d and c <= b for a, b in first for c, d in second)


def _lives(plan: Plan, live_after: Iterable[Variable], machine: Machine) -> dict[Place, list[_Span]]:
    """The cycles in which each place must hold its value, in order of first use."""
    schedule = plan.schedule
    lives: dict[Place, list[_Span]] = {}
    for instruction, start, unit in zip(plan.instructions, schedule.starts, schedule.units, strict=True):
        for place in instruction.reads:
            spans = lives.setdefault(place, [(0, 0)])
            spans[-1] = spans[-1][0], max(spans[-1][1], start)
        if result := instruction.result:
            latency = machine.units[unit].timings[instruction.opcode].latency
            visible = start + latency + machine.settling(result.kind)
            if instruction.destination:  # any entry may be written or kept, and the index steers the write
                for place in instruction.destination.places:
                    end = start + latency if place == instruction.destination.index else visible
                    lives[place][-1] = lives[place][-1][0], max(lives[place][-1][1], end)
            else:
                lives.setdefault(result, []).append((visible, visible))
    for variable in sorted(live_after, key=str):
        spans = lives.setdefault(variable, [(0, 0)])
        spans[-1] = spans[-1][0], schedule.length

    if period := schedule.period:
        for place, spans in lives.items():
            if isinstance(place, Temporary):
                spans += [(first + period, last + period) for first, last in spans]
            else:
                spans[:] = [(0, schedule.length + period)]
    return dict(sorted(lives.items(), key=lambda life: life[1][0][0]))
