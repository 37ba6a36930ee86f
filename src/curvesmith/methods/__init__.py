"""The kP algorithms. Each takes a Job and returns a Program; none knows the machine."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import curvesmith
from curvesmith.errors import InputError
from curvesmith.methods import koblitz, ladder, sparse, window
from curvesmith.methods.job import Job
from curvesmith.program.structure import Program

METHODS: Mapping[str, Callable[[Job], Program]] = {
    "ladder": ladder.program,
    "window": window.program,
    **dict.fromkeys((*sparse.RECODINGS, "digits"), sparse.program),
    **dict.fromkeys(("tnaf", "wtnaf"), koblitz.program),
}

__all__ = ["METHODS", "Job", "program_for"]


def program_for(
    job: Job, operations: Sequence[str] = ("kp",), own: Callable[[Job], object] | None = None
) -> Program:
    """The job's Program, with an entry for each of the operations and no other. `own` is a user's method."""
    method = own or METHODS.get(job.method)
    if method is None:
        similar = curvesmith.nearest(job.method, METHODS) or list(METHODS)
        raise InputError(f"a core has no method '{job.method}'; try {', '.join(similar)}")
    whole = method(job)
    if not isinstance(whole, Program) or "kp" not in whole.entries:
        raise InputError(f"method '{job.method}' must return a Program with an entry for \"kp\"")
    for operation in operations:
        if operation != "kp":
            whole = ladder.key_agreement(job, operation)
    return replace(whole, entries={name: body for name, body in whole.entries.items() if name in operations})
