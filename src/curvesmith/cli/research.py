"""The commands for research: formulas and the papers. They import the compiler when they run."""

import typer

from curvesmith.cli.output import AsJson, print_json, print_table


def list_formulas(as_json: AsJson = False) -> None:
    """List the library's formulas and ladders."""
    from curvesmith.formulas import catalogue

    rows = [{"name": each.name, "shape": each.shape, "products": each.products} for each in catalogue()]
    if as_json:
        print_json({"formulas": rows})
    else:
        print_table(list(rows[0]), [list(row.values()) for row in rows])


def register(app: typer.Typer) -> None:
    formulas = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
    formulas.command("list")(list_formulas)
    app.add_typer(formulas, name="formulas", help="List, check and rank point formulas.")
