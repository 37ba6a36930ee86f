"""The schedule file, with which a bundle is rebuilt to the same bytes and with no search."""

import hashlib
import json
from collections.abc import Callable, Mapping

from pydantic import BaseModel, ValidationError

import curvesmith
from curvesmith import Curve
from curvesmith.compiler.driver import Compilation, StoredPlan
from curvesmith.design.model import Design
from curvesmith.design.plugins import is_plugin
from curvesmith.errors import CheckError, InputError

FORMAT = 1
#: Rises when the compiler gives some design other instructions or timings than it did.
REVISION = 8


class _ScheduleFile(BaseModel):
    format: int
    revision: int = 1
    design: str
    blocks: dict[str, StoredPlan]


def schedule_text(identity: str, plans: Mapping[str, StoredPlan]) -> str:
    file = _ScheduleFile(format=FORMAT, revision=REVISION, design=identity, blocks=dict(plans))
    return file.model_dump_json() + "\n"


def with_stored_schedule(
    design: Design,
    identity: str,
    compile_with: Callable[[Mapping[str, StoredPlan] | None], Compilation],
    progress: Callable[[str], None] | None,
) -> Compilation:
    """Searches afresh if the design names no schedule or was edited, or if an older one no longer fits."""
    file = _read(design.scheduler.stored) if design.scheduler.stored is not None else None
    if file is not None and file.design == identity:
        try:
            return compile_with(file.blocks)
        except CheckError:
            if file.revision == REVISION:
                raise
            if progress:
                progress("the stored schedule is an earlier release's, and no longer fits; scheduling again")
    return compile_with(None)


def _read(path: str) -> _ScheduleFile:
    try:
        file = _ScheduleFile.model_validate_json(curvesmith.read_text(path))
    except ValidationError as error:
        raise InputError(
            f"{path}: this is not a schedule file ({error.errors()[0]['msg']}); "
            "remove `stored` from the design to search again"
        ) from None
    if file.format != FORMAT:
        raise InputError(f"{path}: this release reads format {FORMAT}, not {file.format}; upgrade Curvesmith")
    return file


def fingerprint(design: Design, curve: Curve | None, files: Mapping[str, str]) -> str:
    """Covers what a schedule depends on, and no path. `files` has the texts that the design names."""
    keys = design.model_dump(
        exclude={"name", "curve", "method", "recoder", "formulas", "scheduler"}, exclude_defaults=True
    )
    search = design.scheduler.model_dump(exclude={"stored"}, exclude_defaults=True)
    recoder = design.recoder.model_dump(exclude={"function"}, exclude_defaults=True)
    method = None if is_plugin(design.method) else design.method
    shape = curve and (curve.form, curve.polynomial or curve.p, curve.parameters, curve.order, curve.cofactor)
    if "operations" in keys:
        keys["operations"] = [each.rpartition(":")[2] for each in design.operations]
    further = [curvesmith.curve(name).to_toml() for name in design.curves[1:]]
    facts = [keys, search, recoder, method, shape, files, *further]
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:16]
