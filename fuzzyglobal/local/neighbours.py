"""Where the data leave consequents open, make them follow their neighbours."""

import numpy as np

from fuzzyglobal.arrays import Floats
from fuzzyglobal.local.quadratic import Limits, factorise, minimise
from fuzzyglobal.problem.problem import Problem
from fuzzyglobal.search.contract import Solution
from fuzzyglobal.systems.inference import evaluate

UNSEEN = 1e-14  # a change of the consequents with less curvature than this share is left open
ROUNDING = 1e-12  # the share by which the error may rise, which is that of its own rounding
GRAM_WORK, CHUNK = 2e9, 1 << 20
DISTANT = 1e-6  # the pull of a rule that is not among the nearest


def follow_neighbours(problem: Problem, solution: Solution) -> Solution:
    """Return the smoothest consequents, within the family, that give the rows the same outputs.

    So a rule that no data reach gets the mean of its neighbours' consequents.
    """
    first, point = problem.structure.antecedents, solution.point
    for directions in _open_directions(problem, point):
        if directions.size:
            smoothed = point.copy()
            smoothed[first:] += directions @ _smoothest(problem, point, directions)
            found = problem.solution(smoothed)
            if found and found.objective <= solution.objective * (1 + ROUNDING) + 1e-24:
                return found
    return solution


def _open_directions(problem: Problem, point: Floats) -> list[Floats]:
    """Return, as columns, the changes that the rows do not see; then those of unreached rules."""
    structure, first = problem.structure, problem.structure.antecedents
    free = (problem.lower < problem.upper)[first:]
    affordable = (len(problem.y) + 10 * len(free)) * len(free) ** 2 < GRAM_WORK
    gram, reach = np.zeros((len(free), len(free))), np.zeros(len(structure.anchors))
    uses = np.eye(len(reach))[structure.outputs] if len(reach) < len(structure.rules) else None
    for X in np.array_split(problem.X, 1 + len(problem.y) * len(free) // CHUNK):
        shares = evaluate(structure, point, X, shares=True).shares
        shares = shares[:, structure.outputs.argsort()] if uses is None else shares @ uses
        reach += (shares**2).sum(axis=0)
        if affordable:
            terms = _terms(X[:, None, :] - structure.anchors, structure.terms)
            table = (shares[:, :, None] * terms).reshape(len(X), -1)
            gram += table.T @ table
    unit = np.eye(len(free))
    unreached = unit[:, free & np.repeat(reach < 1e-30, structure.terms)]
    if not (affordable and free.any()):
        return [unreached]
    curvatures, axes = np.linalg.eigh(gram[np.ix_(free, free)])
    return [unit[:, free] @ axes[:, curvatures <= UNSEEN * curvatures[-1]], unreached]


def _terms(distances: Floats, terms: int) -> Floats:
    """Return what a consequent's parameters multiply at these distances from its anchor."""
    ones = np.ones((*distances.shape[:-1], 1))
    return np.concatenate([ones, distances], axis=-1)[..., :terms]


def _smoothest(problem: Problem, point: Floats, directions: Floats) -> Floats:
    """Return how far to go along each direction."""
    first = problem.structure.antecedents
    roughness, consequents = _roughness(problem, point), point[first:]
    curvature = directions.T @ roughness @ directions
    gradient = directions.T @ (roughness @ consequents)
    damping = np.full(len(gradient), 1e-12)
    amounts = np.linalg.solve(curvature + np.diag(damping), -gradient).astype(float)
    matrix = np.vstack(
        [problem.constraints.matrix[:, first:] @ directions, directions, -directions]
    )
    room = [
        problem.slacks(point),
        consequents - problem.lower[first:],
        problem.upper[first:] - consequents,
    ]
    floors = -np.maximum(np.concatenate(room), 0.0)
    if (matrix @ amounts < floors - 1e-12).any():
        size, far = len(amounts), np.full(len(amounts), np.inf)
        limits = Limits(-far, far, matrix, floors)
        factor = factorise(curvature, damping, 0.0)
        minimise(factor, gradient, np.arange(size), limits, np.zeros(size), amounts)
    return amounts


def _roughness(problem: Problem, point: Floats) -> Floats:
    """Return the quadratic form that sums the squared differences of neighbouring local models.

    Each pair is compared in its slopes and in its values halfway between the anchors.
    """
    structure, pulls = problem.structure, _pulls(problem, point)
    count, terms = len(structure.anchors), structure.terms
    halfway = _terms((structure.anchors - structure.anchors[:, None]) / 2, terms)
    form = -np.einsum("ab,abi,baj->aibj", pulls, halfway, halfway)
    form[range(count), :, range(count)] += np.einsum("ab,abi,abj->aij", pulls, halfway, halfway)
    for term in range(1, terms):
        laplacian = np.diag(pulls.sum(axis=1)) - pulls
        form[:, term, :, term] += laplacian / problem.design.sets[term - 1] ** 2
    return form.reshape(count * terms, -1)


def _pulls(problem: Problem, point: Floats) -> Floats:
    """Return how strongly each pair of consequents is tied: by 1 / distance, if neighbours."""
    count, outputs = len(problem.structure.anchors), problem.structure.outputs
    steps, distances = np.zeros((2, len(outputs), len(outputs)))
    for axis in range(len(problem.design.sets)):
        sets = problem.rules[:, axis]
        centers = point[problem.set_columns(axis)[sets, 0]]
        apart = np.abs(centers - centers[:, None])
        steps += np.abs(sets - sets[:, None]) if problem.design.ordered else apart
        distances += apart
    steps[outputs == outputs[:, None]] = np.inf
    nearest = steps == steps.min(axis=1, keepdims=True)
    strengths = np.where(nearest | nearest.T, 1.0, DISTANT / count) / np.maximum(distances, 1e-3)
    pulls = np.zeros((count, count))
    np.add.at(pulls, (outputs[:, None], outputs), strengths)
    np.fill_diagonal(pulls, 0.0)
    return pulls
