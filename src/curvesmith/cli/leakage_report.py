"""What `leakage` prints."""

from collections.abc import Iterator, Sequence

from curvesmith.studies.leakage import Assessment
from curvesmith.studies.leakage.places import Place
from curvesmith.studies.leakage.profiling import Profile
from curvesmith.studies.leakage.tvla import Comparison


def as_json(found: Assessment, traces: int) -> dict[str, object]:
    cycles = [cycles for each in found.timings for cycles in each.cycles]
    return {
        "operation": found.operation,
        "leaks": found.leaks,
        "traces": traces,
        "cycles": [min(cycles), max(cycles)] if cycles else None,
        "paths": max((len(each.paths) for each in found.timings), default=None),
        "timing_leaks": found.timing_leaks,
        "window": [1, max(each.tested.stop for each in found.comparisons)] if cycles else None,
        "leaking_cycles": len(found.leaking_cycles),
        "largest_t": round(max((t for each in found.comparisons for t in each.largest_t), default=0), 2),
        "tvla": [*map(_comparison, found.comparisons)],
        "single_trace": [*map(_profile, found.profiles)],
        "omitted": found.omitted,
        "obtained": "simulated",
    }


def _comparison(found: Comparison) -> dict[str, object]:
    return {
        "inputs": found.inputs,
        "secrets": found.secrets,
        "traces": found.traces,
        "tested": [found.tested.start, found.tested.stop],
        "threshold": round(found.threshold, 2),
        "largest_t": [round(each, 2) for each in found.largest_t],
        "flagged": found.flagged,
        "excluded": [
            {"cycles": [each.cycles.start, each.cycles.stop], "blocks": each.blocks, "reason": each.reason}
            for each in found.excluded
        ],
        "places": [*map(_place, found.places)],
    }


def _profile(found: Profile) -> dict[str, object]:
    counts = ("inputs", "profiled", "attacked", "steps", "recovered")
    return {name: getattr(found, name) for name in counts} | {
        "horizontal": found.horizontal and vars(found.horizontal),
        "readings": [vars(each) for each in found.readings],
        "places": {target: [*map(_place, places)] for target, places in found.places.items()},
    }


def _place(place: Place) -> dict[str, object]:
    stores = {name: round(t, 1) for name, t in place.stores.items()}
    return vars(place) | {"t": round(place.t, 2), "line": place.line._asdict(), "stores": stores}


def as_text(found: Assessment) -> Iterator[str]:
    if timing := next((each for each in found.timings if each.leaks), None):
        spread = f"{min(timing.cycles):,} to {max(timing.cycles):,} cycles, on {len(timing.paths):,} paths"
        yield f"timing: LEAKS: {spread}"
    elif found.timings:
        yield "timing: the same cycles and addresses for every secret"
    for comparison in found.comparisons:
        yield from _comparison_text(comparison)
    for profile in found.profiles:
        yield from _profile_text(profile)
    yield from (f"\nnot tested: {each}" for each in found.omitted)
    verdict = "LEAKS" if found.leaks else "no leak was found"
    yield f"\n{found.operation}: {verdict}. The toggles were simulated; no silicon was measured."


def _comparison_text(found: Comparison) -> Iterator[str]:
    yield f"\nTVLA of {' and '.join(found.secrets)}, with {found.inputs} inputs and {found.traces:,} traces"
    for order, (cycles, largest) in enumerate(zip(found.flagged, found.largest_t, strict=True), 1):
        counted = f"{len(cycles):,} of {len(found.tested):,} cycles have |t| > {found.threshold:.1f}"
        yield f"  order {order}: {'LEAKS: ' * bool(cycles)}{counted}; the largest is {largest:.1f}"
    for each in found.excluded:
        span = f"cycles {each.cycles[0]:,} to {each.cycles[-1]:,}"
        yield f"  excluded: {span}, as {each.reason} ({'; '.join(each.blocks)})"
    yield from _places_text(found.places)


def _profile_text(found: Profile) -> Iterator[str]:
    yield f"\nSingle-trace analysis of {found.steps:,} steps, with {found.inputs} inputs"
    yield f"  {found.summary}"
    for each in found.readings:
        share = f"{each.accuracy:.1%} right, against {each.constant_guess:.1%} for a constant guess"
        yield f"  {each.target}, {each.classifier}: {'LEAKS: ' * each.leaks}{share}"
    if pursuit := found.horizontal:
        yield f"  horizontal template attack: {'LEAKS: ' * pursuit.leaks}{pursuit.summary}"
    for target, places in found.places.items():
        yield f"  where the {target} shows:"
        yield from _places_text(places)


def _places_text(places: Sequence[Place]) -> Iterator[str]:
    for each in places:
        yield f"  cycle {each.cycle:,}, order {each.order}, t = {each.t:.1f} ({each.line.description})"
        yield from (f"    {t:7.1f}  {name}" for name, t in each.stores.items())
