"""The kP algorithms. Each takes a Job and returns a Program; none knows the machine."""

from collections.abc import Callable, Mapping
from functools import partial

from curvesmith.methods import ladder, sparse, window
from curvesmith.methods.job import Job
from curvesmith.program.structure import Program

METHODS: Mapping[str, Callable[[Job], Program]] = {
    "ladder": ladder.program,
    "window": window.program,
    **{recoding: partial(sparse.program, recoding=recoding) for recoding in sparse.RECODINGS},
}

__all__ = ["METHODS", "Job"]
