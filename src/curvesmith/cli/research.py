"""The commands for research: formulas and the papers. They import the compiler when they run."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from curvesmith.cli.output import AsJson, note, print_facts, print_json, print_table
from curvesmith.errors import CheckError, InputError

if TYPE_CHECKING:
    from curvesmith.formulas import Cost, Formula, Ladder

_OPERATION_HELP = (
    "The operation, if the file does not say: addition, doubling, tripling, diffadd (differential addition), "
    "ladder, negation or scaling."
)

Given = Annotated[
    list[str] | None,
    typer.Option(
        "--assume",
        metavar="NAME=N",
        help="Count levels for a curve with this parameter, as a=-3, or for an affine addend, as Z2=1.",
    ),
]


def list_formulas(as_json: AsJson = False) -> None:
    """List the library's formulas and ladders, with their costs."""
    from curvesmith.formulas import catalogue

    rows = [_facts(formula) for formula in catalogue()]
    if as_json:
        print_json({"formulas": rows})
    else:
        _print_rows(rows, ("name", "shape", "operation", "cost", "fails_on", "assumes"))


def check_formula(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A formula file, or a name in the library.")],
    shape: Annotated[str | None, typer.Option(help="The curve's shape, if the file does not say.")] = None,
    coordinates: Annotated[
        str | None, typer.Option(help="The coordinate system, if the file does not say.")
    ] = None,
    operation: Annotated[str | None, typer.Option(help=_OPERATION_HELP)] = None,
    multipliers: Annotated[
        int, typer.Option("--multipliers", "-n", help="Count levels on up to this many multipliers.")
    ] = 4,
    assume: Given = None,
    as_json: AsJson = False,
) -> None:
    """Check a formula against the group law; give its cost, assumptions, exceptions and levels."""
    from curvesmith.formulas import load
    from curvesmith.studies.depths import Dataflow, check_multipliers

    check_multipliers(multipliers)
    given = _read_given(assume)
    try:
        formula = load(file, shape=shape, coordinates=coordinates, operation=operation)
    except CheckError as error:
        if as_json:
            print_json({"name": file, "right": False, "counter_example": str(error)})
        raise
    flow = Dataflow(formula, given)
    levels = None if flow.obstacle else [flow.levels(count + 1) for count in range(multipliers)]
    facts = {"right": True, **_facts(formula)}
    if as_json:
        print_json(facts | {"levels": levels, "no_levels": flow.obstacle})
        return
    depth = ", ".join(f"{each} on {count}" for count, each in enumerate(levels or [], 1))
    del facts["products"], facts["cost_terms"]
    facts["levels"] = f"{depth} multipliers" if levels else f"none: {flow.obstacle}"
    print_facts({_heading(key): _text(value) for key, value in facts.items()})


def rank_formulas(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder of formulas, such as the EFD.")],
    multipliers: Annotated[int, typer.Option("--multipliers", "-n", help="The number of multipliers.")] = 4,
    assume: Given = None,
    best: Annotated[
        bool, typer.Option("--best", help="Show only the best formula of each group, which is quicker.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Check every formula in a folder, and rank interchangeable ones by their levels of multiplications."""
    from curvesmith.studies.ranking import formula_files, rank

    ranking = rank(formula_files(folder), multipliers, _read_given(assume), best=best, progress=note)
    rows: list[dict[str, Any]] = [
        _facts(each.formula)
        | {"place": each.place, "levels": each.levels, "products": each.products, **cost_facts(each.cost)}
        for each in ranking.ranks
    ]
    if as_json:
        unranked = {"skipped": ranking.skipped, "refused": ranking.refused}
        print_json({"multipliers": multipliers, "formulas": rows, **unranked})
        return
    for row in rows:
        row["name"] = Path(row["name"]).relative_to(folder)
    if rows:
        _print_rows(rows, ("place", "levels", "cost", "name", "operation", "fails_on", "assumes"))
        print()
    for name, reason in ranking.refused.items():
        print(f"refused {Path(name).relative_to(folder)}: {reason}")
    print(f"{len(rows)} ranked, {len(ranking.skipped)} right but skipped, {len(ranking.refused)} refused")


def reproduce(
    paper: Annotated[
        str | None,
        typer.Argument(
            metavar="[PAPER]", help="alkhatib, tawalbeh, al-somani, anagreh or bafandehkar. [default: all]"
        ),
    ] = None,
    *,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The folder for the report.")],
    synth: Annotated[
        bool, typer.Option("--synth", help="Synthesise the designs too, for their areas.")
    ] = False,
    route: Annotated[
        bool,
        typer.Option(
            "--route", help="Route the designs too, for clocks and times. It takes an hour or more."
        ),
    ] = False,
    workers: Annotated[int, typer.Option(help="The number of processes that build and simulate.")] = 2,
    as_json: AsJson = False,
) -> None:
    """Measure a paper's tables again, and set each result beside the published one."""
    from curvesmith.studies import reproduce as study
    from curvesmith.studies.reproduce.report import MARKDOWN, facts, measurement, number, tally

    papers = list(study.PAPERS) if paper is None else [paper.lower()]
    results = study.reproduce(output, papers, synthesis=synth, routing=route, workers=workers, progress=note)
    if as_json:
        print_json(facts(results))
        return
    for findings in results:
        rows = [
            (row.source, row.claim, number(row.published), measurement(row), row.verdict)
            for row in findings.rows
        ]
        print_table((findings.paper, "claim", "published", "measured", "verdict"), rows)
        print(f"{tally(findings)}\n")
    print(f"The method and the cause of each difference are in {output / MARKDOWN}.")


def _read_given(texts: list[str] | None) -> dict[str, int]:
    given = {}
    for text in texts or []:
        if not (found := re.fullmatch(r"\s*(\w+)\s*=\s*(-?[0-9]{1,309})\s*", text)):
            raise InputError(f"cannot assume '{text}'; write a name and a decimal number, as a=-3")
        given[found[1]] = int(found[2])
    return given


def cost_facts(cost: "Cost") -> dict[str, object]:
    return {"cost": str(cost), "cost_terms": vars(cost)}


def _facts(formula: "Formula | Ladder") -> dict[str, Any]:
    return {
        "name": formula.name,
        "shape": formula.shape,
        "coordinates": formula.coordinates_name,
        "operation": formula.operation,
        "products": formula.products,
        **cost_facts(formula.cost),
        "assumes": formula.assumptions_text,
        "fails_on": formula.failures,
        "drives_a_core": f"no: {formula.usable}" if formula.usable else "yes",
        "source": formula.source or None,
    }


def _heading(key: str) -> str:
    return key.replace("_", " ")


def _text(value: object) -> object:
    if isinstance(value, list):
        return "; ".join(value) or "nothing"
    return "yes" if value is True else value


def _print_rows(rows: Sequence[Mapping[str, object]], keys: Sequence[str]) -> None:
    print_table([_heading(key) for key in keys], [[_text(row[key]) for key in keys] for row in rows])


def register(app: typer.Typer) -> None:
    formulas = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
    for name, command in (("list", list_formulas), ("check", check_formula), ("rank", rank_formulas)):
        formulas.command(name)(command)
    app.add_typer(formulas, name="formulas", help="List, check and rank point formulas.")
    app.command()(reproduce)
