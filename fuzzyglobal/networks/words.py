"""A network in words."""

from fuzzyglobal.networks.network import Network
from fuzzyglobal.networks.training import Record
from fuzzyglobal.systems.rulebase import Variable
from fuzzyglobal.systems.words import number

_LISTED_OUTLIERS = 10


def in_words(title: str, network: Network, record: Record) -> str:
    kind = "quadratic" if network.degree == 2 else "linear"
    lines = [
        f"{title} of {network.target_name}: {len(network)} {kind} local "
        f"model{'s' * (len(network) > 1)} (stopped by: {record.stopped_by})",
        f"  R²                    {record.r2:.5f}",
        f"  R² leaving one out    {record.r2_pred:.5f}",
        f"  Mean squared error    {record.mse:.6g} (a local fit, with no bound on the best)",
        f"  Effective parameters  {network.statistics.effective.sum():.1f}",
    ]
    if record.outliers:
        rows = ", ".join(map(str, record.outliers[:_LISTED_OUTLIERS]))
        more = len(record.outliers) - _LISTED_OUTLIERS
        rows += f" and {more} more" if more > 0 else ""
        lines.append(f"  Outliers set aside    rows {rows} (counting from 0)")
    return "\n".join([*lines, "Local models", *_models(network)])


def _models(network: Network) -> list[str]:
    ranges = zip(network.input_names, network.inputs.low, network.inputs.high, strict=True)
    variables = [Variable(*each) for each in ranges]
    shares = network.statistics.rows / network.statistics.rows.sum()
    lines = []
    for model, center in enumerate(network.centers):
        place = ", ".join(
            f"{variable.name} = {number(value, variable)}"
            for variable, value in zip(variables, center, strict=True)
        )
        lines.append(
            f"  {model + 1}. {shares[model]:.0%} of the rows, noise {network.noise[model]:.3g}, "
            f"around {place}"
        )
    return lines
