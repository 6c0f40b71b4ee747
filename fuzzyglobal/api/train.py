"""Train a fuzzy system by a local method."""

from dataclasses import dataclass, fields
from functools import partial
from typing import TYPE_CHECKING, Any

from fuzzyglobal import clock
from fuzzyglobal.api.showing import Showing
from fuzzyglobal.errors import DesignError, OptionError
from fuzzyglobal.files import Document
from fuzzyglobal.local.neighbours import follow_neighbours
from fuzzyglobal.local.settings import Settings
from fuzzyglobal.local.starts import even_start
from fuzzyglobal.local.trainers import run_trainer, trainer_named
from fuzzyglobal.problem.design import Design
from fuzzyglobal.problem.membership import parameters_of
from fuzzyglobal.problem.problem import Problem
from fuzzyglobal.report import markup
from fuzzyglobal.search.options import check_count
from fuzzyglobal.systems.formats.document import to_document
from fuzzyglobal.systems.system import FuzzySystem

if TYPE_CHECKING:
    from fuzzyglobal.report.plots import Panel


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Training(Showing):
    """The best system that a trainer came upon. Nothing is proved about it.

    Attributes:
        objective: The mean squared error of the kind ``error``, recomputed from ``system``.
        output_error: The mean squared error of the system's predictions.
        design: The family, with every bound resolved.
        history: The objective at the start and after each epoch, or each start of the multistart.
        rows: How many rows have a positive weight.
    """

    objective: float
    output_error: float
    error: str
    system: FuzzySystem
    design: Design
    trainer: str
    seconds: float
    history: tuple[float, ...]
    rows: int

    def to_dict(self) -> Document:
        """Return the fields as JSON values."""
        body = {field.name: getattr(self, field.name) for field in fields(self)}
        return body | {"system": to_document(self.system), "design": dict(vars(self.design))}

    def __str__(self) -> str:
        return f"{self._summary()}\n\n{self.system}"

    def _summary(self) -> str:
        trainer, count = trainer_named(self.trainer), len(self.history[1:])
        unit = ("start" if "starts" in trainer.settings else "epoch") + "s" * (count != 1)
        label = "Equation error" if self.error == "equation" else "Mean squared error"
        total = f"sum of squares {self.objective * self.rows:.7g} on {self.rows:,} rows"
        figures = [
            (label, f"{self.objective:.7g}  ({total})"),
            *[("Output error", f"{self.output_error:.7g}")] * (self.error == "equation"),
            *(("At the start", f"{first:.7g}") for first in self.history[:1]),
            ("Training", f"{count:,} {unit}, {self.seconds:.3g} s"),
        ]
        heading = f"Trained by {self.trainer} ({trainer.summary}). Not proved optimal."
        lines = [f"  {name:<21}{value}" for name, value in figures]
        return "\n".join([heading, "", *lines])

    def __repr__(self) -> str:
        return f"<Training: {self.trainer}, objective {self.objective:.7g}>"

    def _headline(self) -> str:
        return f"Trained by {self.trainer}: {self.error} error {self.objective:.6g}, not proved"

    def _panels(self) -> "list[Panel]":
        from fuzzyglobal.report.error_panels import draw_training
        from fuzzyglobal.report.plots import Panel

        return [Panel("The error during training", partial(draw_training, history=self.history))]

    def _markup(self) -> tuple[str, str]:
        return markup.preformatted(self._summary()), markup.rules(self.system)


def train(
    design: Design,
    X: Any,
    y: Any,
    trainer: str = "multistart",
    *,
    start: FuzzySystem | None = None,
    seed: int = 0,
    weights: Any = None,
    error: str = "output",
    **settings: Any,
) -> Training:
    """Fit a system of the design's family by a local method. ``solve`` also proves a bound.

    Args:
        design: The family, which the trainer never leaves.
        X: The inputs: (rows,), (rows, inputs) or a data frame.
        y: The target.
        trainer: One of ``fuzzyglobal.local.trainers.TRAINERS``, or another step rule and direction.
        start: A system of the design's structure, which is moved into the family if it lies
            outside. By default the sets start evenly spread.
        seed: Seeds the multistart, the order of the patterns and the first buffer of LMQ.
        weights: A weight for each row.
        error: "output" or "equation".
        settings: Those fields of ``fuzzyglobal.local.settings.Settings`` that the trainer reads,
            such as ``epochs``, ``starts`` and ``time_limit``.
    """
    started, known = clock.now(), trainer_named(trainer).settings
    if foreign := sorted(set(settings) - known):
        raise OptionError(
            f"The trainer {trainer!r} has no setting {foreign[0]}; it takes "
            f"{', '.join(sorted(known))}."
        )
    check_count("seed", seed, least=0)
    chosen, problem = Settings(**settings), Problem.of(design, X, y, weights, error)
    first = even_start(problem) if start is None else parameters_of(problem, start)
    run = None if first is None else run_trainer(problem, trainer, first, chosen, seed)
    if run is None or run.solution is None:
        raise DesignError(
            "No system of this family was found in which every row fires; add rules, widen "
            "width_bounds or lower min_firing."
        )
    system = problem.system(follow_neighbours(problem, run.solution).point)
    output_error, equation_error = problem.data.errors(system)
    return Training(
        objective=equation_error if error == "equation" else output_error,
        output_error=output_error,
        error=error,
        system=system,
        design=problem.design,
        trainer=trainer,
        seconds=clock.now() - started,
        history=tuple((run.history * problem.scaling.error_unit).tolist()),
        rows=len(problem.data.y),
    )
