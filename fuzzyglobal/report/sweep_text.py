"""A sweep over the count of sets in words."""

from fuzzyglobal.problem.sweep import SweepFields
from fuzzyglobal.report.columns import aligned
from fuzzyglobal.report.text import result_in_words

HEADER = ("Sets", "Status", "Error", "Lower bound", "Cross-validated", "Standard error")


def sweep_rows(sweep: SweepFields) -> list[tuple[str, ...]]:
    return [
        (
            f"{'* ' * (sets == sweep.recommended)}{sets}",
            str(result.status),
            f"{result.objective:.7g}",
            f"{result.lower_bound:.7g}",
            f"{error:.4g}",
            f"{spread:.3g}",
        )
        for sets, result, error, spread in sweep.candidates
    ]


def recommendation(sweep: SweepFields) -> str:
    text = (
        f"Recommended: {sweep.recommended} sets, the fewest whose {sweep.folds}-fold "
        "cross-validated error is within one standard error of the least."
    )
    if sweep.interrupted:
        return f"{text} The sweep was interrupted, so larger counts are missing."
    if sweep.recommended == sweep.candidates[-1].sets:
        return f"{text} It is the largest count tried, so more may do better."
    return text


def sweep_in_words(sweep: SweepFields) -> str:
    lines = aligned([HEADER, *sweep_rows(sweep)], left=())
    return "\n".join([*lines, "", recommendation(sweep), "", result_in_words(sweep.result)])
