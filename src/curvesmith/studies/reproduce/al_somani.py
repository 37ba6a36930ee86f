"""Al-Somani: three normal-basis multipliers on K-163, with one multiplication moved an addition earlier."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from curvesmith.compiler.machine import Opcode
from curvesmith.design import Design
from curvesmith.studies.reproduce.findings import Better, Findings, Plot
from curvesmith.studies.reproduce.lab import PLACED, SCHEDULED, SIMULATED, Lab, Part, Timing
from curvesmith.studies.schedules import BlockReport

#: The paper's use of the multipliers ignores the cycles between multiplications. This digit has few.
_SERIAL_DIGIT = 1
_OTHER_FPGA = "No open tool has a Stratix II."
_UNROUTABLE = "The core is too congested to route on an ECP5, so its clock is an estimate."


def study(published: Mapping[str, Any], lab: Lab, findings: Findings) -> None:
    findings.notes.append(
        "The multiplication that the paper hoists is stale after a Frobenius map. Here the map is applied to "
        "the addend, and the scheduler finds the overlap. The core also recodes the scalar, checks the point "
        "and changes basis, which the paper leaves out."
    )

    def design(digit: int, pipelining: bool) -> Design:
        return lab.design("al-somani", {"multiplier.digit": digit, "scheduler.pipelining": pipelining})

    digits = [entry["digit"] for entry in published["designs"]]
    designs = {(digit, each): design(digit, each) for digit in digits for each in (False, True)}
    designs |= {(_SERIAL_DIGIT, each): design(_SERIAL_DIGIT, each) for each in (False, True)}
    timings = lab.simulate(designs)
    _additions(published, timings, findings)
    for scheme in published["additions"]:
        caption = f"Figure {scheme['figure']}: mixed addition {scheme['scheme']}, d = {digits[0]}"
        findings.dataflows[caption] = timings[digits[0], scheme["pipelining"]].charts["addition"]

    parts = {digit: Part(designs[digit, True]) for digit in digits}
    luts, clocks = lab.luts(parts, "cyclonev"), lab.megahertz(parts, place=True)
    for entry in published["designs"]:
        digit = entry["digit"]
        _latency(entry, published["conversion"], timings[digit, True], findings)
        _costs(entry, timings[digit, True], luts.get(digit), clocks.get(digit), lab, findings)


def _additions(
    published: Mapping[str, Any], timings: Mapping[tuple[int, bool], Timing], findings: Findings
) -> None:
    points = []
    for scheme in published["additions"]:
        name, levels, rest = scheme["scheme"], scheme["levels"], scheme["cycles"]
        for (digit, pipelining), timing in timings.items():
            if pipelining != scheme["pipelining"]:
                continue
            block, printed = timing.blocks["addition"], levels * timing.product + rest
            claim = f"addition {name}, d = {digit}, M = {timing.product}: {levels}M + {rest} cycles"
            cause = (
                f"Additions and squarings run beside its {block.operations['multiply']} multiplications, "
                f"and no schedule of them is below {block.lower_bound}."
            )
            findings.compare("table I", claim, printed, block.cycles, SCHEDULED, cause, tolerance=0)
            if digit != _SERIAL_DIGIT:
                points += [(name, "published", digit, printed), (name, "measured", digit, block.cycles)]
        findings.compare(
            "section 2",
            f"addition {name}, d = {_SERIAL_DIGIT}: use of the multipliers, %",
            scheme["use_percent"],
            100 * _use(timings[_SERIAL_DIGIT, scheme["pipelining"]].blocks["addition"]),
            SCHEDULED,
            f"The paper fills 8 of {3 * levels} slots. Here a multiplication need not wait for its level.",
            better=Better.HIGHER,
        )
    findings.plots.append(Plot("Table I: one addition", "digit size", "cycles", points))


def _use(block: BlockReport) -> float:
    multipliers = {slot.unit for slot in block.slots if slot.opcode is Opcode.MULTIPLY}
    return sum(map(block.use, multipliers)) / len(multipliers)


def _latency(
    entry: Mapping[str, Any], conversion: Mapping[str, int], timing: Timing, findings: Findings
) -> None:
    name, checks, loop = (
        f"d = {entry['digit']}",
        timing.blocks["checks"].spent,
        timing.blocks["addition"].spent,
    )
    ending = timing.cycles - checks - loop
    cause = (
        f"{loop:,.0f} in additions, {ending:,.0f} to start and end, and {checks:,.0f} to recode, check "
        "and change basis. Frobenius maps run beside the additions, where the paper spends m cycles."
    )
    findings.compare("table II", f"{name}: L, cycles", entry["latency"], timing.cycles, SIMULATED, cause)
    claim = f"{name}: L without recoding and checks, cycles"
    findings.compare("table II", claim, entry["latency"], timing.cycles - checks, SIMULATED, "As above.")
    findings.compare(
        "section 3",
        f"{name}: conversion to affine coordinates, cycles",
        conversion["levels"] * timing.product + conversion["cycles"],
        ending,
        SIMULATED,
        "This is all that lies outside the loop and the checks: the first digit and the change of basis too.",
    )


def _costs(
    entry: Mapping[str, Any],
    timing: Timing,
    luts: int | None,
    clock: float | None,
    lab: Lab,
    findings: Findings,
) -> None:
    name, time = f"d = {entry['digit']}", clock and timing.cycles / clock
    compare = partial(findings.compare, "table II")
    estimate = f"{_OTHER_FPGA} {_UNROUTABLE}"
    compare(f"{name}: MHz", entry["mhz"], clock, PLACED, doubt=lab.unrouted or estimate)
    compare(f"{name}: µs", entry["microseconds"], time, PLACED, doubt=lab.unrouted or estimate)
    alms, obtained = luts and luts / 2, "synthesised: Yosys, cyclonev, at two LUTs to an ALM"
    cause = f"{_OTHER_FPGA} The core has a recoder and two changes of basis as well."
    compare(f"{name}: ALMs", entry["alms"], alms, obtained, cause, doubt=lab.unsynthesised)
    for key, claim, power in (("at", "AT", 1), ("at2", "AT²", 2)):
        measured = alms and time and alms * time**power / 1e6
        doubt = lab.incomplete or estimate
        compare(f"{name}: {claim}", entry[key], measured, f"{obtained}; {PLACED}", doubt=doubt)
