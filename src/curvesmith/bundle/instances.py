"""The instances of a processor's units, made from their descriptions."""

from collections.abc import Mapping

from curvesmith.bundle.rendering import module_sources, render, sv_value
from curvesmith.compiler.machine import Machine
from curvesmith.compiler.microword import bits_for
from curvesmith.compiler.units.digits import SelectedUnit, digit_unit
from curvesmith.compiler.units.module import Module, Vector
from curvesmith.compiler.units.processor import Processor
from curvesmith.errors import CheckError

_DIGIT_INPUTS = ("clk_i", "rst_ni", "recode_i", "mode_i", "next_i", "k_i", "blinder_i", "order_i", "wipe_i")


def instance(module: Module, name: str, label: str, signals: Mapping[str, str], **more: int) -> str:
    """An instance in the design `name`, with a signal from `signals` on each port that the module has.

    It gets `more` parameters beside the module's own.
    """
    if unknown := [port for port in module.ports if port not in signals]:
        raise CheckError(
            f"the {module.kind} {module.role} declares the port {unknown[0]}; "
            f"a unit may have {', '.join(signals)}"
        )
    parameters = {key: sv_value(value) for key, value in {**more, **module.parameters}.items()}
    ports = {port: signal for port, signal in signals.items() if port in module.ports}
    head = f"{name}_{module.role}_{module.kind}" + (f" #{_by_name(parameters)}" if parameters else "")
    return f"  {head} {label} {_by_name(ports)};"


def unit_sources(processor: Processor, machine: Machine, name: str, field_bits: int) -> dict[str, str]:
    """The units' modules, then `units` and `digits`, which instantiate them."""
    sources: dict[str, str] = {}
    digits = processor.digits
    recoders = map(digit_unit, digits.members) if isinstance(digits, SelectedUnit) else [digits]
    for module in [*(module for module, _ in processor.groups), *recoders]:
        for part, text in module_sources(module, name).items():
            if sources.setdefault(part, text) != text:
                raise CheckError(f"two units need different modules that are both called {part}")
    return sources | {
        "units": _field_units(processor, machine, name, field_bits),
        "digits": _selected(digits, name) if isinstance(digits, SelectedUnit) else _digit_unit(digits, name),
    }


def _by_name(connections: Mapping[str, str]) -> str:
    width = max(map(len, connections))
    return (
        "(\n" + ",\n".join(f"      .{key:{width}}({value})" for key, value in connections.items()) + "\n  )"
    )


def _digit_unit(module: Module, name: str) -> str:
    text = instance(module, name, "u_unit", {port: port for port in (*_DIGIT_INPUTS, "digit_o")})
    unused = [port for port in _DIGIT_INPUTS if port not in module.ports]
    return render("digits.sv", name=name, instance=text, unused=unused)


def _selected(choice: SelectedUnit, name: str) -> str:
    units = []
    for place, (source, numbers) in enumerate(choice.members.items()):
        signals = {port: port for port in _DIGIT_INPUTS}
        signals |= {port: f"{port} && chosen_q[{place}]" for port in ("recode_i", "next_i")}
        signals |= {"k_i": f"k_i[{source.bits - 1}:0]", "digit_o": f"digit{place}"}
        units.append(
            (numbers, instance(digit_unit(source), name, f"u_unit{place}", signals, Bits=source.bits))
        )
    return render("selected_digits.sv", name=name, units=units, bits=bits_for(len(choice.source.sources) - 1))


def _field_units(processor: Processor, machine: Machine, name: str, field_bits: int) -> str:
    modules, register_bits = processor.instances, field_bits + machine.headroom
    driven = {port: module for module in modules.values() for port in module.ports}
    setter = driven.get("modulus_inverse_o")
    inverse_bits = setter.modulus_inverse.bits if setter and setter.modulus_inverse else 0

    # Each signal that the units may read: its width, or None if it is read whole; and the bits that are read.
    widths: dict[str, int | None] = dict.fromkeys(["rst_ni", "modulus_i"])
    for slot in (f"slot{lane}" for lane in range(machine.lanes)):
        widths |= dict.fromkeys([f"{slot}_op", f"{slot}_source"])
        widths |= {f"{slot}_{operand}": register_bits for operand in machine.operands}
    widths |= {"modulus": None} if "modulus_o" in driven else {}
    widths |= {"modulus_inverse": inverse_bits} if inverse_bits else {}
    read: dict[str, int] = {}

    units: list[tuple[str, int, tuple[str, ...], str]] = []
    first = after = 0  # the units of the last instance
    for index, unit in enumerate(machine.field_units[1:]):
        module, slot = modules[unit.name], f"slot{unit.lane}"
        bits, inverse = module.operand_bits or field_bits, module.modulus_inverse
        if index < after:
            units.append(
                (unit.name, bits, module.ports, f"  assign {unit.name}_result = {units[first][0]}_result;")
            )
            continue
        first, after = index, index + module.ways
        current = "modulus" if "modulus" in widths and "modulus_o" not in module.ports else "modulus_i"
        signals = {
            "clk_i": "clk_i",
            "rst_ni": "rst_ni",
            "start_i": f"starts_i[{index}{f'+:{module.ways}' * (module.ways > 1)}]",
            "op_i": f"{slot}_op",
            "source_i": f"{slot}_source",
            "c_i": "'0",
            **{f"{operand}_i": f"{slot}_{operand}" for operand in machine.operands},
            "modulus_i": sv_value(Vector(module.modulus, field_bits)) if module.modulus else current,
            "result_o": f"{unit.name}_result",
            "comparison_o": f"comparisons_o[{index}]",
            "modulus_o": "modulus",
        }
        if inverse:
            signals["modulus_inverse_i"] = (
                "modulus_inverse" if inverse_bits and not module.modulus else sv_value(inverse)
            )
            signals["modulus_inverse_o"] = "modulus_inverse"
        for port, signal in signals.items():
            if port in module.ports and port.endswith(("_i", "_ni")) and signal in widths:
                taken = inverse.bits if inverse and port == "modulus_inverse_i" else bits
                read[signal] = max(taken, read.get(signal, 0))
                if widths[signal] not in (None, taken):
                    signals[port] = f"{taken}'({signal})"
        units.append((unit.name, bits, module.ports, instance(module, name, f"u_{unit.name}", signals)))

    unused = [signal for signal in widths if signal not in read]
    unused += [
        f"{signal}[{width - 1}:{read[signal]}]"
        for signal, width in widths.items()
        if width and read.get(signal, width) < width
    ]
    return render("units.sv", name=name, machine=machine, units=units, widths=widths, unused=unused)
