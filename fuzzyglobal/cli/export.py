"""``fuzzyglobal export``: a problem as an algebraic model, for any solver."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import fuzzyglobal as fg
from fuzzyglobal.cli import flags
from fuzzyglobal.cli.console import print_json
from fuzzyglobal.cli.paths import check_outputs
from fuzzyglobal.report.suffixes import check_suffix


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_problem(parser)
    flags.add_search(parser, "formulation", "error")
    parser.add_argument(
        "-o",
        "--output",
        required=True,
        type=Path,
        metavar="FILE",
        help="an .nl file (its names go beside it, in .row and .col), or .lp up to degree 2",
    )
    flags.add_json(parser)


def run(args: Namespace) -> int:
    from fuzzyglobal.cli.job import read_problem, sources
    from fuzzyglobal.formulations.size import model_size
    from fuzzyglobal.formulations.writing import SUFFIXES, files_for, write_model

    problem = read_problem(args)
    check_suffix("--output", args.output, SUFFIXES)
    files = files_for(args.output)
    check_outputs(files, sources(problem))
    design, dataset = problem.design, problem.dataset()
    model = fg.to_pyomo(design, dataset.X, dataset.y, weights=dataset.weights, **problem.options)
    size = model_size(model)
    write_model(model, args.output)
    if args.json:
        counts = {name: getattr(size, name) for name in ("variables", "integers", "constraints")}
        print_json({"files": list(map(str, files)), **counts, "degree": size.rlt.degree})
    else:
        print(f"Wrote {', '.join(map(str, files))}.\nThe model has {size}.")
    return 0
