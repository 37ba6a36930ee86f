"""Draws schedules as Gantt charts."""

import json
import zlib
from os import PathLike
from pathlib import Path
from typing import Any

from curvesmith.compiler.machine import PRODUCTS, Opcode
from curvesmith.design import Core
from curvesmith.errors import InputError
from curvesmith.files import MARK, replacing
from curvesmith.studies.schedules import BlockReport, block_reports, main_blocks

FORMATS = (".svg", ".png", ".pdf", ".html")

_COLOURS = {"product": "#2f6fb0", "linear": "#e08a2c", "inverse": "#7a52a3", "other": "#8a949e"}
_SUMS = (Opcode.ADD, Opcode.SUBTRACT, Opcode.NEGATE, Opcode.HALVE, Opcode.FROBENIUS)
_WIDTH = 760


def check_format(path: str | PathLike[str]) -> None:
    if Path(path).suffix.lower() not in FORMATS:
        raise InputError(f"{path}: a chart's name must end in one of {', '.join(FORMATS)}")


def draw_gantt(core: Core, path: str | PathLike[str]) -> None:
    """One chart for each block that takes much of the job, in the format that the file's name gives."""
    import altair as alt

    check_format(path)
    charts = [block_chart(title, bars) for title, bars in main_bars(core).items()]
    chart = alt.vconcat(*charts, title=core.name).configure_view(stroke=None).configure_title(anchor="start")
    with replacing(Path(path)) as draft:
        draft.write_bytes(rendered(chart.to_dict(), Path(path).suffix.lower()))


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


def rendered(specification: dict[str, Any], suffix: str) -> bytes:
    """A Vega-Lite chart as a marked file of one of the FORMATS."""
    import vl_convert

    text = json.dumps(specification)
    if suffix == ".pdf":
        return vl_convert.vegalite_to_pdf(text) + f"\n% {MARK}\n".encode()
    if suffix == ".png":
        image, chunk = vl_convert.vegalite_to_png(text, scale=2), b"tEXtComment\0" + MARK.encode()
        comment = (len(chunk) - 4).to_bytes(4, "big") + chunk + zlib.crc32(chunk).to_bytes(4, "big")
        return image[:-12] + comment + image[-12:]  # before the closing chunk
    page = (
        vl_convert.vegalite_to_svg(text)
        if suffix == ".svg"
        else vl_convert.vegalite_to_html(text, bundle=True)
    )
    return f"{page}\n<!-- {MARK} -->\n".encode()
