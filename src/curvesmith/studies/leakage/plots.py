"""Charts of t over the cycles, and of what the classifiers read."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import Any

from curvesmith.studies.charts import FONT, Chart, write_chart
from curvesmith.studies.leakage.assessment import Assessment
from curvesmith.studies.leakage.loop import Leakage
from curvesmith.studies.leakage.moments import THRESHOLD
from curvesmith.studies.leakage.profiling import MARGIN, Profile
from curvesmith.studies.leakage.tvla import Comparison

_MOST_POINTS = 1000
_WIDTH, _HEIGHT = 720, 150


def draw_leakage(leakage: Leakage | Assessment, path: str | PathLike[str]) -> None:
    """Where there are many cycles, each point is the largest |t| of its neighbours."""
    if isinstance(leakage, Leakage):
        timing = f"a job takes {leakage.least_cycles:,} to {leakage.most_cycles:,} cycles"
        title = f"Fixed against random scalars, {leakage.traces:,} traces in each set"
        note = f"{len(leakage.leaking_cycles):,} cycles pass {THRESHOLD} in both; {timing}"
        series = {f"set {number}": values for number, values in enumerate(leakage.t, 1)}
        operation, panels = "kp", [_t_chart(title, note, series, leakage.window, THRESHOLD)]
    else:
        operation, panels = leakage.operation, [*map(_comparison, leakage.comparisons)]
        panels += [panel for each in leakage.profiles for panel in _profile(each)]
    title = f"Leakage of {operation}: simulated toggles of the stored bits"
    chart = {"title": {"text": title, "fontSize": 16}, "vconcat": panels, "spacing": 28}
    style = {"font": FONT, "title": {"anchor": "start"}}
    write_chart(chart | {"resolve": {"scale": {"color": "independent"}}, "config": style}, path)


def _comparison(found: Comparison) -> Chart:
    counts = ", ".join(f"{len(each):,} at order {order}" for order, each in enumerate(found.flagged, 1))
    note = f"{found.traces:,} traces; of {len(found.tested):,} cycles, flagged: {counts}"
    if found.excluded:
        note += "; in the grey cycles the core holds its result, and they are excluded"
    series = {f"order {order}": row[1:].tolist() for order, row in enumerate(found.t, 1)}
    title = f"TVLA of {' and '.join(found.secrets)}, with {found.inputs} inputs"
    cycles = range(1, found.t.shape[1])
    return _t_chart(title, note, series, cycles, found.threshold, [each.cycles for each in found.excluded])


def _t_chart(
    title: str,
    note: str,
    series: Mapping[str, Sequence[float]],
    cycles: range,
    limit: float,
    excluded: Sequence[range] = (),
    axis: str = "cycle",
) -> Chart:
    """The scale is logarithmic beyond the limit, so that it can be seen beside a t of hundreds."""
    stride = -(-len(cycles) // _MOST_POINTS)
    rows = [
        {"series": name, "cycle": cycles[start], "t": round(max(map(abs, values[start : start + stride])), 2)}
        for name, values in series.items()
        for start in range(0, len(cycles), stride)
    ]
    top = max(2 * limit, *(abs(value) for values in series.values() for value in values))
    ticks = [each for each in (0, 2, 5, 10, 30, 100, 300, 1000, 3000) if each <= top]
    x = _field(
        "cycle", title=axis, scale={"domain": [cycles[0], cycles[-1]], "nice": False}, axis={"grid": False}
    )
    y = _field(
        "t", title="|t|", scale={"type": "symlog", "constant": 3, "domain": [0, top]}, axis={"values": ticks}
    )
    colour = {"field": "series", "type": "nominal", "title": None, "sort": None}
    grey = [{"cycle": excluded[0].start, "end": excluded[-1].stop - 1}] if excluded else []
    layers = [
        _layer(grey, {"type": "rect", "color": "#e2e2e2", "clip": True}, x=x, x2={"field": "end"}),
        _layer(rows, {"type": "line", "strokeWidth": 0.8, "opacity": 0.8}, x=x, y=y, color=colour),
        _layer([{"t": limit}], {"type": "rule", "strokeDash": [4, 3]}, y=y),
    ]
    return {"title": {"text": title, "subtitle": note}, "width": _WIDTH, "height": _HEIGHT, "layer": layers}


def _profile(found: Profile) -> list[Chart]:
    rows = [
        {"name": f"{each.target}, {each.classifier}", "right": 100 * each.accuracy}
        | {
            "limit": min(100, 100 * (each.constant_guess + MARGIN)),
            "verdict": "leaks" if each.leaks else "passes",
        }
        for each in found.readings
    ]
    notes = [f"{found.summary}; the mark is {100 * MARGIN:g} points above the best constant guess"]
    notes += [f"horizontal template attack: {found.horizontal.summary}"] if found.horizontal else []
    y = {"field": "name", "type": "nominal", "title": None, "sort": None}
    x = {"title": "steps read right (%)", "scale": {"domain": [0, 100]}}
    scale = {"domain": ["leaks", "passes"], "range": ["#c44e52", "#4c78a8"]}
    colour = {"field": "verdict", "type": "nominal", "title": None, "scale": scale}
    title = {"text": f"Single-trace analysis, with {found.inputs} inputs", "subtitle": notes}
    bars = [
        _layer(rows, {"type": "bar"}, x=_field("right", **x), y=y, color=colour),
        _layer(rows, {"type": "tick", "color": "black", "thickness": 2}, x=_field("limit", **x), y=y),
    ]
    series = {target: t.tolist() for target, t in found.t.items()}
    note = f"first-order t over all {found.steps:,} steps of {found.profiled + found.attacked:,} jobs"
    return [
        {"title": title, "width": _WIDTH, "layer": bars},
        _t_chart(
            "Where a step shows its digit", note, series, found.offsets, THRESHOLD, axis="cycle of the step"
        ),
    ]


def _field(name: str, **options: Any) -> Chart:
    return {"field": name, "type": "quantitative", **options}


def _layer(rows: Iterable[Mapping[str, object]], mark: Chart, **encoding: Chart) -> Chart:
    return {"data": {"values": list(rows)}, "mark": mark, "encoding": encoding}
