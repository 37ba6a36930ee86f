"""The schedule file, with which a bundle is rebuilt to the same bytes and with no search."""

import hashlib
import json
from collections.abc import Mapping

from pydantic import BaseModel, ValidationError

import curvesmith
from curvesmith import Curve
from curvesmith.compiler.driver import StoredPlan
from curvesmith.design.model import Design
from curvesmith.errors import InputError

FORMAT = 1


class _ScheduleFile(BaseModel):
    format: int
    design: str
    blocks: dict[str, StoredPlan]


def schedule_text(design: Design, curve: Curve, plans: Mapping[str, StoredPlan]) -> str:
    file = _ScheduleFile(format=FORMAT, design=_fingerprint(design, curve), blocks=dict(plans))
    return file.model_dump_json() + "\n"


def read_schedule(design: Design, curve: Curve) -> Mapping[str, StoredPlan] | None:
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
    return file.blocks if file.design == _fingerprint(design, curve) else None


def _fingerprint(design: Design, curve: Curve) -> str:
    """Covers what a schedule depends on, and no path."""
    keys = design.model_dump(exclude={"name", "curve", "formulas", "scheduler"}, exclude_defaults=True)
    search = design.scheduler.model_dump(exclude={"stored"}, exclude_defaults=True)
    own_formulas = sorted(design.formulas.model_dump(exclude_none=True))
    facts = [
        keys,
        search,
        own_formulas,
        curve.form,
        curve.polynomial or curve.p,
        curve.parameters,
        curve.order,
        curve.cofactor,
    ]
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:16]
