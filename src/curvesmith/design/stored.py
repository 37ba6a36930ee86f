"""The schedule file, with which a bundle is rebuilt to the same bytes and with no search."""

import hashlib
import json
from collections.abc import Mapping

from pydantic import BaseModel, ValidationError

import curvesmith
from curvesmith import Curve
from curvesmith.compiler.driver import StoredPlan
from curvesmith.design.model import Design
from curvesmith.design.plugins import is_plugin
from curvesmith.errors import InputError

FORMAT = 1


class _ScheduleFile(BaseModel):
    format: int
    design: str
    blocks: dict[str, StoredPlan]


def schedule_text(identity: str, plans: Mapping[str, StoredPlan]) -> str:
    file = _ScheduleFile(format=FORMAT, design=identity, blocks=dict(plans))
    return file.model_dump_json() + "\n"


def read_schedule(design: Design, identity: str) -> Mapping[str, StoredPlan] | None:
    """The plans that the design names; None if it names none, or was edited after they were found."""
    if (path := design.scheduler.stored) is None:
        return None
    try:
        file = _ScheduleFile.model_validate_json(curvesmith.read_text(path))
    except ValidationError as error:
        raise InputError(
            f"{path}: this is not a schedule file ({error.errors()[0]['msg']}); "
            "remove `stored` from the design to search again"
        ) from None
    if file.format != FORMAT:
        raise InputError(f"{path}: this release reads format {FORMAT}, not {file.format}; upgrade Curvesmith")
    return file.blocks if file.design == identity else None


def fingerprint(design: Design, curve: Curve, files: Mapping[str, str]) -> str:
    """Covers what a schedule depends on, and no path. `files` has the texts that the design names."""
    keys = design.model_dump(
        exclude={"name", "curve", "method", "recoder", "formulas", "scheduler"}, exclude_defaults=True
    )
    search = design.scheduler.model_dump(exclude={"stored"}, exclude_defaults=True)
    recoder = design.recoder.model_dump(exclude={"function"}, exclude_defaults=True)
    method = None if is_plugin(design.method) else design.method
    shape = curve.form, curve.polynomial or curve.p, curve.parameters, curve.order, curve.cofactor
    facts = [keys, search, recoder, method, shape, files]
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:16]
