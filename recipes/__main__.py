"""``python -m recipes DATA [RECIPE…]`` rebuilds what ships in ``tagahead/data``, in order."""

from importlib import import_module
from pathlib import Path

import click

RECIPES = ("gazetteer", "lexicon", "heads", "svms", "pack")


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("only", nargs=-1, type=click.Choice(RECIPES))
def main(data: Path, only: tuple[str, ...]) -> None:
    for name in RECIPES:
        if name in only or not only:
            click.echo(f"building {name}", err=True)
            import_module(f"recipes.{name}").build(data)


if __name__ == "__main__":
    main()
