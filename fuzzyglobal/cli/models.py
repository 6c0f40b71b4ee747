"""``fuzzyglobal models``: list or recompute the catalogue of standard problems."""

import textwrap
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from fuzzyglobal.cli import flags
from fuzzyglobal.cli.console import INTERRUPTED, print_json, tell
from fuzzyglobal.cli.paths import check_outputs
from fuzzyglobal.errors import OptionError
from fuzzyglobal.files import Document
from fuzzyglobal.report.columns import aligned

if TYPE_CHECKING:
    from fuzzyglobal.api.catalogue import Model

SEARCH = ("time_limit", "node_limit", "workers", "seed", "progress")
CONTRADICTED = 1


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "names",
        nargs="*",
        metavar="NAME",
        help="problems or .toml files to show (default: list all)",
    )
    parser.add_argument(
        "--recompute", action="store_true", help="search again, and check the stored figures"
    )
    parser.add_argument(
        "--save", type=Path, metavar="FOLDER", help="write the recomputed problem files here"
    )
    flags.add_search(parser, *SEARCH)
    flags.add_json(parser)


def run(args: Namespace) -> int:
    from fuzzyglobal.api.catalogue import models

    options = flags.given(args, [flags.KEYS[name] for name in SEARCH])
    if not args.recompute and (options or args.save):
        raise OptionError(f"{flags.option(next(iter(options), 'save'))} needs --recompute.")
    chosen, status = models(*args.names), 0
    if args.recompute:
        chosen, status = _recompute(chosen, options, args.save)
    if args.json:
        print_json([_fields(model) for model in chosen])
    elif args.names and not args.recompute:
        print("\n\n".join(map(_in_words, chosen)))
    else:
        print("\n".join(_table(chosen)))
    return status


def _recompute(
    chosen: list["Model"], options: Document, folder: Path | None
) -> tuple[list["Model"], int]:
    from fuzzyglobal.api.catalogue import best_of

    if folder is not None:
        check_outputs([folder / model.file.path.name for model in chosen], [])
    fresh, status = [], 0
    for model in chosen:
        result = model.recompute(**options)
        fresh.append(replace(model, best=best_of(result)))
        tell(f"{model.name}: {result.status}, gap {100 * result.gap:.3g}%, {result.seconds:.3g} s")
        if model.contradicts(result):
            tell(
                f"error: {model.name} contradicts its stored figures. If the problem has "
                "changed, delete its [best] table."
            )
            status = CONTRADICTED
        elif result.stopped_by == "interrupt":
            return fresh, INTERRUPTED
        elif folder is not None:
            model.save(folder / model.file.path.name, result)
    return fresh, status


def _fields(model: "Model") -> Document:
    from fuzzyglobal.systems.formats.document import to_document

    file, best = model.file, model.best
    about = {"name": model.name, "title": file.title, "description": file.description}
    problem = {"path": str(file.path), "rows": len(model.data.X), "design": vars(model.design)}
    known = {} if best is None else best._asdict() | {"system": to_document(best.system)}
    return about | problem | known


def _family(model: "Model") -> str:
    design = model.design
    sets = "x".join(map(str, design.sets_for(len(model.data.X.columns))))
    return f"{sets} {design.shape}" + ", order 1" * design.order


def _figures(model: "Model") -> tuple[str, ...]:
    if (best := model.best) is None:
        return "-", "-", "no"
    return f"{best.objective:.6g}", f"{best.lower_bound:.6g}", "yes" if best.proved else "no"


def _table(chosen: list["Model"]) -> list[str]:
    rows = [
        (model.name, _family(model), str(len(model.data.X)), *_figures(model)) for model in chosen
    ]
    header = ("name", "family", "rows", "best error", "lower bound", "proved")
    return aligned([header, *rows], left=(0, 1))


def _in_words(model: "Model") -> str:
    labels = ("File", "Family", "Rows", "Mean squared error", "Lower bound", "Proved")
    values = (str(model.file.path), _family(model), str(len(model.data.X)), *_figures(model))
    facts = aligned(list(zip(labels, values, strict=True)), left=(0, 1))
    lines = [f"{model.name}. {model.file.title}", *textwrap.wrap(model.file.description, 100), ""]
    lines += [f"  {fact}" for fact in facts]
    return "\n".join(lines + ([] if model.best is None else ["", str(model.best.system)]))
