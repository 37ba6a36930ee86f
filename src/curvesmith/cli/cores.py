"""The commands that compile a design. They import the compiler when they run, to keep start-up short."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from curvesmith.cli.arguments import CURVE_HELP, METHOD_HELP
from curvesmith.cli.output import AsJson, note, print_facts, print_json, print_table, progress_bars
from curvesmith.cli.research import cost_facts
from curvesmith.errors import InputError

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
    graph: Annotated[Path | None, typer.Option(help="Draw dataflow graphs, in the same formats.")] = None,
    as_json: AsJson = False,
) -> None:
    """Schedule a design, and show each block's cost, levels, cycles and use of the units."""
    from curvesmith.design import compile_design, load_design
    from curvesmith.studies.charts import check_format
    from curvesmith.studies.gantt import draw_gantt
    from curvesmith.studies.graphs import draw_graph
    from curvesmith.studies.schedules import block_reports, main_blocks

    if plot and plot == graph:
        raise InputError(f"--plot and --graph both name {plot}; give each a file of its own")
    for path in filter(None, (plot, graph)):
        check_format(path)
    keys = _keys(curve, method, multipliers, changes)
    core = compile_design(load_design(design, keys), progress=note)
    warnings = _warn(core, design, keys)
    reports = block_reports(core)
    units = [unit.name for unit in core.compilation.machine.field_units]
    if plot:
        draw_gantt(core, plot)
    if graph:
        draw_graph(core, graph)
    if as_json:
        blocks = {report.name: _block_facts(report, units) for report in reports}
        print_json(_summary(core) | {"warnings": warnings, "blocks": blocks})
        return

    rows = [
        (
            each.name,
            f"{each.runs:.0f}",
            each.cost,
            each.levels,
            each.cycles,
            each.lower_bound,
            f"{each.spent:,.0f}",
        )
        for each in reports
    ]
    print_table(("block", "runs", "cost", "levels", "cycles", "lower bound", "cycles in a job"), rows)
    for report in main_blocks(reports):
        print(f"\n{report.name}" + (", pipelined" if report.pipelined else ""))
        print_table(
            ("unit", "use", f"{report.cycles} cycles"),
            [(unit, f"{report.use(unit):.0%}", _bar(report, unit)) for unit in units],
        )
    print()
    print_facts({"area": _area_text(core)} | _cycle_facts(core))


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
    target: Annotated[
        str | None, typer.Option(help="The family that a budget is for: xc5v, xc7, ecp5 or cyclonev.")
    ] = None,
    max_luts: Annotated[int | None, typer.Option(min=1, metavar="N", help="The budget of LUTs.")] = None,
    max_dsps: Annotated[int | None, typer.Option(min=0, metavar="N", help="The budget of DSPs.")] = None,
    as_json: AsJson = False,
) -> None:
    """Compile a design into a bundle: RTL, testbench and datasheet.

    With a budget, the units are chosen for the fewest cycles that fit.
    """
    from curvesmith import bundle
    from curvesmith.bundle.tops import tops
    from curvesmith.design import compile_design, load_design

    keys = _keys(curve, method, multipliers, changes)
    if (target is None) != (max_luts is None and max_dsps is None):
        raise InputError("a budget is --target with --max-luts, --max-dsps or both; give all of it or none")
    figures: dict[str, object] = {}
    facts: dict[str, object] = {}
    if target is None:
        chosen = load_design(design, keys)
    else:
        from curvesmith.studies.explore import fit
        from curvesmith.studies.explore.tables import changes_text

        with progress_bars() as progress:
            found = fit(design, keys, target, luts=max_luts, dsps=max_dsps, progress=progress)
        chosen, row = found.design, found.row
        area = {"target": target, "luts": row.luts, "dsps": row.dsps, "obtained": "synthesised"}
        figures = {"area": area, "changes": row.changes, "ranked": found.ranked}
        facts = {
            "area": f"{row.luts:,} LUTs and {row.dsps} DSPs on {target} (synthesised)",
            "design": f"{changes_text(row.changes)}, of {found.ranked} ranked",
        }
    core = compile_design(chosen, progress=note)
    warnings = _warn(core, design, keys) if target is None else []
    manifest = bundle.build(core, output, force=force).manifest
    if as_json:
        print_json(
            _summary(core) | {"folder": str(output), "top": manifest.top, "warnings": warnings} | figures
        )
    else:
        facts = _cycle_facts(core) | {"area": _area_text(core)} | facts
        print_facts(
            {"bundle": output, "top": tops(manifest)[-1].module if manifest.stream_jobs else manifest.top}
            | facts
        )


def _keys(
    curve: str | None, method: str | None, multipliers: int | None, changes: list[str] | None
) -> dict[str, object]:
    from curvesmith.design.loading import parse_change

    flags = {"curve": curve, "method": method, "multiplier.count": multipliers}
    given = {key: value for key, value in flags.items() if value is not None}
    return dict(map(parse_change, changes or [])) | given


def _warn(core: "Core", design: str | None, keys: dict[str, object]) -> list[str]:
    from curvesmith.design.advice import advice

    warnings = advice(core, design, keys)
    for warning in warnings:
        note(f"warning: {warning}")
    return warnings


def _summary(core: "Core") -> dict[str, object]:
    from curvesmith.design.area import estimated_areas

    return {
        "name": core.name,
        "curve": core.domain.name,
        "method": core.design.method,
        "constant_time": core.program.constant_time,
        "cycles": round(core.cycles.mean),
        "operation_cycles": _mean_cycles(core),
        **(
            {"curve_cycles": {part.curve.name: _mean_cycles(part) for part in core.parts}}
            if core.parts
            else {}
        ),
        "group": core.processor.jobs,
        "obtained": "modelled",
        "estimated_area": {target: asdict(area) for target, area in estimated_areas(core).items()},
    }


def _mean_cycles(core: "Core") -> dict[str, int]:
    return {name: round(core.cycles_of(name).mean) for name in core.program.entries}


def _area_text(core: "Core") -> str:
    from curvesmith.design.area import estimated_areas

    areas = estimated_areas(core)
    xc7, ecp5 = areas["xc7"], areas["ecp5"]
    dsps = f"{xc7.dsps or 'no'} DSP blocks" + f" on xc7 or {ecp5.dsps} on ecp5" * (xc7.dsps != ecp5.dsps)
    return f"{dsps}; LUTs about {xc7.luts:,} on xc7 or {ecp5.luts:,} on ecp5 (estimated)"


def _cycle_facts(core: "Core") -> dict[str, object]:
    """A line for each operation, and with several curves for each of those."""
    lines = [
        _cycles_text(part, name, f" on {part.curve.name}" if core.parts else "")
        for part in core.parts or [core]
        for name in part.program.entries
    ]
    return {"cycles": ("\n" + " " * len("cycles  ")).join(lines)}


def _cycles_text(core: "Core", operation: str, curve: str) -> str:
    cycles, jobs = core.cycles_of(operation).mean, core.processor.jobs
    is_fixed = core.program.interface.signatures[operation].fixed_time
    text = f"{cycles:,.0f}" + " on average" * (not is_fixed)
    if curve or list(core.program.entries) != ["kp"]:
        text += f" for {operation}{curve}"
    elif is_fixed:
        text += " for every scalar"
    text += f"; a group has {jobs} jobs, so {cycles / jobs:,.0f} for each" * (jobs > 1)
    leaks = operation == "kp" and not core.program.constant_time
    return f"{text} (modelled)" + "; variable-time, so it leaks the scalar" * leaks


def _block_facts(report: "BlockReport", units: list[str]) -> dict[str, object]:
    return {
        "levels": report.levels,
        "cycles": report.cycles,
        "lower_bound": report.lower_bound,
        "pipelined": report.pipelined,
        "runs": round(report.runs, 2),
        "cycles_in_job": round(report.spent, 2),
        "operations": report.operations,
        **cost_facts(report.cost),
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
