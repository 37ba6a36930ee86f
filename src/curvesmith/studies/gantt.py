"""Draws schedules as Gantt charts."""

from os import PathLike
from typing import Any

from curvesmith.compiler.machine import PRODUCTS, Opcode
from curvesmith.design import Core
from curvesmith.studies.charts import write_chart
from curvesmith.studies.schedules import BlockReport, block_reports, main_blocks

_COLOURS = {"product": "#2f6fb0", "linear": "#e08a2c", "inverse": "#7a52a3", "other": "#8a949e"}
_SUMS = (Opcode.ADD, Opcode.SUBTRACT, Opcode.NEGATE, Opcode.HALVE, Opcode.FROBENIUS)
_WIDTH = 760


def draw_gantt(core: Core, path: str | PathLike[str]) -> None:
    """One chart for each block that takes much of the job, in the format that the file's name gives."""
    import altair as alt

    charts = [block_chart(title, bars) for title, bars in main_bars(core).items()]
    chart = alt.vconcat(*charts, title=core.name).configure_view(stroke=None).configure_title(anchor="start")
    write_chart(chart.to_dict(), path)


def main_bars(core: Core) -> dict[str, list[dict[str, Any]]]:
    """The title and the bars of each block that takes much of the job."""
    units = [unit.name for unit in core.compilation.machine.units]
    return {_title(report): _bars(report, units) for report in main_blocks(block_reports(core))}


def _title(report: BlockReport) -> str:
    pace = f"a run every {report.cycles} cycles" if report.pipelined else f"{report.cycles} cycles"
    return f"{report.name}: {report.levels} levels, {pace} (lower bound {report.lower_bound})"


def _bars(report: BlockReport, units: list[str]) -> list[dict[str, Any]]:
    length = max(report.cycles, *(slot.end for slot in report.slots))
    return [
        {
            "unit": slot.unit,
            "start": slot.start,
            "end": slot.end,
            "middle": (slot.start + slot.end) / 2,
            "kind": _kind(slot.opcode),
            "instruction": slot.text,
            # About 5.5 pixels a letter.
            "label": slot.text if 5.5 * len(slot.text) < (slot.end - slot.start) * _WIDTH / length else "",
        }
        for slot in sorted(report.slots, key=lambda slot: units.index(slot.unit))
    ]


def block_chart(title: str, rows: list[dict[str, Any]]) -> Any:
    """Only the title and the data depend on the block, so a page can draw any block with one chart."""
    import altair as alt

    base = alt.Chart({"values": rows}).encode(y=alt.Y("unit:N", sort=None, title=None))
    scale = alt.Scale(zero=True, nice=False)
    colours = alt.Scale(domain=list(_COLOURS), range=list(_COLOURS.values()))
    bars = base.mark_bar(stroke="white", strokeWidth=0.4).encode(
        x=alt.X("start:Q", title="cycle", scale=scale),
        x2="end:Q",
        color=alt.Color("kind:N", scale=colours, title=None),
        tooltip=["instruction:N", "start:Q", "end:Q"],
    )
    labels = base.mark_text(color="white", fontSize=10).encode(x="middle:Q", text="label:N")
    return (bars + labels).properties(width=_WIDTH, title=title)


def _kind(opcode: Opcode) -> str:
    return {**dict.fromkeys(PRODUCTS, "product"), Opcode.INVERT: "inverse"}.get(
        opcode, "linear" if opcode in _SUMS else "other"
    )
