"""The Pareto plot, in Vega-Lite: the same specification makes the SVG, the PDF and the page's."""

from collections.abc import Iterable
from typing import Any

from curvesmith.studies.explore.tables import Record

_FIELDS = ("design", "curve", "cycles", "cycles_obtained", "luts", "luts_obtained", "constant_time", "pareto")


def pareto_plot(target: str, records: Iterable[Record]) -> dict[str, Any]:
    def axis(field: str, title: str) -> dict[str, Any]:
        scale = {"type": "log", "nice": False, "padding": 16}
        return {"field": field, "type": "quantitative", "title": title, "scale": scale}

    def shown(test: str, mark: dict[str, Any], **encoding: Any) -> dict[str, Any]:
        return {"transform": [{"filter": test}], "mark": mark, "encoding": encoding}

    point = {"type": "point", "filled": True, "cursor": "pointer"}
    zoom = {"params": [{"name": "zoom", "select": "interval", "bind": "scales"}]}
    timing = {"field": "timing", "title": None}
    shape = timing | {
        "scale": {"domain": ["constant time", "variable time"], "range": ["circle", "triangle"]}
    }
    tooltip = [{"field": field} for field in _FIELDS]
    return {
        "title": {
            "text": "Cycles against area",
            "subtitle": "Lines are Pareto fronts. Rings mark synthesised designs; others' area is modelled.",
            "anchor": "start",
        },
        "config": {"legend": {"symbolOpacity": 1}},
        "width": 760,
        "height": 420,
        "data": {"values": [{field: record[field] for field in _FIELDS} for record in records]},
        "transform": [
            {"calculate": "datum.constant_time ? 'constant time' : 'variable time'", "as": "timing"}
        ],
        "encoding": {
            "x": axis("luts", f"LUTs ({target})"),
            "y": axis("cycles", "cycles"),
            "color": {"field": "curve", "title": None},
        },
        "params": [{"name": "chosen", "value": ""}],
        "layer": [
            shown("datum.design == chosen", point | {"size": 520, "opacity": 0.6}, color={"value": "gold"}),
            shown("!datum.pareto", point | {"size": 28, "opacity": 0.3}, shape=shape, tooltip=tooltip) | zoom,
            shown(
                "datum.pareto", {"type": "line", "interpolate": "step-after", "strokeWidth": 1}, detail=timing
            ),
            shown("datum.pareto", point | {"size": 70, "opacity": 1}, shape=shape, tooltip=tooltip),
            shown(
                "datum.luts_obtained == 'synthesised'",
                {"type": "point", "size": 240, "strokeWidth": 1.2},
                color={"value": "black"},
                tooltip=tooltip,
            ),
        ],
    }
