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
    **dict.fromkeys(sparse.RECODINGS, sparse.program),
    **dict.fromkeys(("tnaf", "wtnaf"), koblitz.program),
}

__all__ = ["METHODS", "Job", "program_for"]


def program_for(job: Job, operations: Sequence[str] = ("kp",)) -> Program:
    """The job's Program, with an entry for each of the operations and no other."""
    if job.method not in METHODS:
        similar = curvesmith.nearest(job.method, METHODS) or list(METHODS)
        raise InputError(f"a core has no method '{job.method}'; try {', '.join(similar)}")
    whole = METHODS[job.method](job)
    for operation in operations:
        if operation != "kp":
            whole = ladder.key_agreement(job, operation)
    return replace(whole, entries={name: body for name, body in whole.entries.items() if name in operations})
