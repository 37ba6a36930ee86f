"""The modules of a core, and how they are wired to the registers."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from curvesmith.compiler.machine import Machine, Opcode, Timing, Unit
from curvesmith.compiler.representation import Representation, Scaled
from curvesmith.compiler.units.digits import DigitUnit
from curvesmith.compiler.units.module import Module, Multiplier, Squarer
from curvesmith.compiler.units.tiled import LazyAdder
from curvesmith.field import PrimeField


@dataclass(frozen=True)
class Processor:
    """`groups` has each kind of field unit with its number, in the order of the datapath.

    A `guarded` processor has a lockstep copy of its controller, and wipes itself after each job.
    Each of its interleaved `jobs` has a copy of the digit unit.
    """

    groups: Sequence[tuple[Module, int]]
    digits: DigitUnit
    lanes: int = 1
    ports: int = 1
    forwarding: bool = False
    headroom: int = 0
    buffered: bool = False
    guarded: bool = False
    jobs: int = 1

    def count(self, role: str) -> int:
        return sum(count for module, count in self.groups if module.role == role)

    @property
    def instances(self) -> dict[str, Module]:
        """Each field unit but the input-output unit, by its name: its role, and its number in that role."""
        named: dict[str, Module] = {}
        counts: Counter[str] = Counter()
        for module, count in self.groups:
            named |= {f"{module.role}{counts[module.role] + index}": module for index in range(count)}
            counts[module.role] += count
        return named

    def machine(self) -> Machine:
        timings: dict[str, Mapping[Opcode, Timing]] = {
            "io": {Opcode.LOAD: Timing(1, 1), Opcode.OUTPUT: Timing(0, 1), Opcode.SET_SCALAR: Timing(0, 1)}
        }
        if self.guarded:
            # A fresh random number must come before each chosen value. A loaded one will not do: it goes over
            # a dead register as the choice is made, and if that held the same value, both toggle alike.
            apart = dict.fromkeys((Opcode.LOAD, Opcode.CHOOSE, Opcode.LIMB), Timing(1, 2))
            timings["io"] = {**timings["io"], **apart}
        timings |= {name: module.timings for name, module in self.instances.items()}
        if self.buffered:
            timings = {name: _started_late(own) for name, own in timings.items()}
        lanes, ports = (self._share(count, list(timings.values())) for count in (self.lanes, self.ports))
        moduli = [None, *(module.modulus for module in self.instances.values())]
        units = [Unit(*unit) for unit in zip(timings, timings.values(), lanes, ports, moduli, strict=True)]
        logic = Opcode.LOGIC, Opcode.REPORT, Opcode.IS_OPERATION, Opcode.IS_SEEDED, Opcode.ADD_INDEX
        units.append(Unit("logic", dict.fromkeys(logic, Timing(0, 1))))
        units.append(Unit("digits", self.digits.timings))
        wired = {modulus: self._representation(modulus) for modulus in moduli if modulus}
        powers = [
            power for module, _ in self.groups if isinstance(module, Squarer) for power in module.powers
        ]
        wiring = max(lanes) + 1, max(ports) + 1, self.forwarding
        return Machine(
            tuple(units),
            self._representation(None),
            *wiring,
            powers,
            self.headroom,
            self.buffered,
            self.guarded,
            wired,
            jobs=self.jobs,
            lazy=frozenset(
                each.modulus for each, _ in self.groups if isinstance(each, LazyAdder) and each.modulus
            ),
        )

    def _representation(self, modulus: int | None) -> Representation:
        """That of the multiplier which is wired to the modulus; with none, residues are held as they are."""
        own = (
            module
            for module, _ in self.groups
            if isinstance(module, Multiplier) and module.modulus == modulus
        )
        code = next((multiplier.representation for multiplier in own), None)
        if modulus is None:
            assert code is not None, "a processor has a multiplier for its field"
            return code
        return Scaled.montgomery(PrimeField(modulus), code.doublings if isinstance(code, Scaled) else 0)

    @staticmethod
    def _share(count: int, units: Sequence[Mapping[Opcode, Timing]]) -> list[int]:
        """A lane or port for each unit, which evens out their loads.

        A multiplier is taken to start as often as it can, an adder or squarer half as often, and the
        input-output unit, which comes first, hardly ever.
        """

        def load(index: int) -> float:
            interval = min(timing.interval for timing in units[index].values())
            return 0 if index == 0 else (1 if Opcode.MULTIPLY in units[index] else 0.5) / interval

        loads, chosen = [0.0] * min(count, len(units)), [0] * len(units)
        for index in sorted(range(len(units)), key=load, reverse=True):
            chosen[index] = loads.index(min(loads))
            loads[chosen[index]] += load(index)
        return chosen


def _started_late(timings: Mapping[Opcode, Timing]) -> Mapping[Opcode, Timing]:
    """Behind a buffer, a unit starts a cycle after its issue. A recoding must wait for its scalar too."""
    return {
        opcode: replace(
            timing, latency=timing.latency + 1, interval=timing.interval + (opcode is Opcode.SET_SCALAR)
        )
        for opcode, timing in timings.items()
    }
