"""The commands that compile a design. They import the compiler when they run, to keep start-up short."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from curvesmith.cli.arguments import CURVE_HELP, METHOD_HELP
from curvesmith.cli.output import AsJson, note, print_facts, print_json, print_table

if TYPE_CHECKING:
    from curvesmith.design import Core
    from curvesmith.studies.schedules import BlockReport

DesignArgument = Annotated[
    str | None,
    typer.Argument(
        metavar="[DESIGN]", help="A preset's name or a TOML file. [default: the curve's constant-time design]"
    ),
]
CurveOption = Annotated[str | None, typer.Option("--curve", "-c", help=CURVE_HELP)]
MethodOption = Annotated[
    str | None,
    typer.Option("--method", "-m", help=METHOD_HELP),
]
Multipliers = Annotated[
    int | None, typer.Option("--multipliers", "-n", help="The number of field multipliers.")
]
Changes = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change one key of the design; may be repeated."),
]

_CHART_COLUMNS = 90


def presets(as_json: AsJson = False) -> None:
    """List the ready-made designs."""
    from curvesmith import design

    if as_json:
        print_json({"presets": design.presets()})
    else:
        print_table(("preset", "what it is"), design.presets().items())


def schedule(
    design: DesignArgument = None,
    curve: CurveOption = None,
    method: MethodOption = None,
    multipliers: Multipliers = None,
    changes: Changes = None,
    plot: Annotated[Path | None, typer.Option(help="Draw a Gantt chart: .svg, .png, .pdf or .html.")] = None,
    as_json: AsJson = False,
) -> None:
    """Schedule a design, and show each block's levels, cycles and use of the units."""
    from curvesmith.studies.gantt import check_format, draw_gantt
    from curvesmith.studies.schedules import block_reports, main_blocks

    if plot:
        check_format(plot)
    core = _compile(design, curve, method, multipliers, changes)
    reports = block_reports(core)
    units = [unit.name for unit in core.compilation.machine.field_units]
    if plot:
        draw_gantt(core, plot)
    if as_json:
        print_json(
            _summary(core) | {"blocks": {report.name: _block_facts(report, units) for report in reports}}
        )
        return

    rows = [
        (
            each.name,
            f"{each.runs:.0f}",
            each.operations.get("multiply", 0),
            each.levels,
            each.cycles,
            each.lower_bound,
            f"{each.spent:,.0f}",
        )
        for each in reports
    ]
    print_table(("block", "runs", "products", "levels", "cycles", "lower bound", "cycles in a job"), rows)
    for report in main_blocks(reports):
        print(f"\n{report.name}" + (", pipelined" if report.pipelined else ""))
        print_table(
            ("unit", "use", f"{report.cycles} cycles"),
            [(unit, f"{report.use(unit):.0%}", _bar(report, unit)) for unit in units],
        )
    print()
    print_facts({"cycles": _cycles_text(core)})


def build(
    design: DesignArgument = None,
    *,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The folder for the bundle.")],
    curve: CurveOption = None,
    method: MethodOption = None,
    multipliers: Multipliers = None,
    changes: Changes = None,
    force: Annotated[
        bool, typer.Option("--force", help="Replace files of an earlier bundle that were edited.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Compile a design into a bundle: RTL, testbench and datasheet."""
    from curvesmith import bundle

    core = _compile(design, curve, method, multipliers, changes)
    manifest = bundle.build(core, output, force=force).manifest
    if as_json:
        print_json(_summary(core) | {"folder": str(output), "top": manifest.top})
    else:
        print_facts({"bundle": output, "top": manifest.top, "cycles": _cycles_text(core)})


def _compile(
    source: str | None,
    curve: str | None,
    method: str | None,
    multipliers: int | None,
    changes: list[str] | None,
) -> "Core":
    from curvesmith.design import compile_design, load_design
    from curvesmith.design.loading import parse_change

    flags = {"curve": curve, "method": method, "multiplier.count": multipliers}
    design = load_design(
        source,
        dict(map(parse_change, changes or []))
        | {key: value for key, value in flags.items() if value is not None},
    )
    return compile_design(design, progress=note)


def _summary(core: "Core") -> dict[str, object]:
    return {
        "name": core.name,
        "curve": core.curve.name,
        "method": core.design.method,
        "constant_time": core.program.constant_time,
        "cycles": round(core.cycles.mean),
        "obtained": "modelled",
    }


def _cycles_text(core: "Core") -> str:
    if core.program.constant_time:
        return f"{core.cycles.mean:,.0f} for every scalar (modelled)"
    return f"{core.cycles.mean:,.0f} on average (modelled); variable-time, so it leaks the scalar"


def _block_facts(report: "BlockReport", units: list[str]) -> dict[str, object]:
    return {
        "levels": report.levels,
        "cycles": report.cycles,
        "lower_bound": report.lower_bound,
        "pipelined": report.pipelined,
        "runs": round(report.runs, 2),
        "cycles_in_job": round(report.spent, 2),
        "operations": report.operations,
        "use": {unit: round(report.use(unit), 4) for unit in units},
    }


def _bar(report: "BlockReport", unit: str) -> str:
    """The unit's row of a Gantt chart in text: | where an instruction starts, = while it runs."""
    columns = min(_CHART_COLUMNS, report.cycles)
    row = ["."] * columns
    slots = [slot for slot in report.slots if slot.unit == unit]
    for mark, cycles in (
        ("=", [cycle for slot in slots for cycle in range(slot.start, slot.end)]),
        ("|", [slot.start for slot in slots]),
    ):
        for cycle in cycles:
            row[cycle % report.cycles * columns // report.cycles] = mark
    return "".join(row)


def register(app: typer.Typer) -> None:
    for command in (presets, schedule, build):
        app.command()(command)
