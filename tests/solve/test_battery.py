import pytest

from tests.solve.battery import RELAXATIONS, best_known, draw_problem, uncapped_bound


@pytest.mark.parametrize("seed", range(24))
def test_no_method_cuts_off_a_known_system(seed):
    problem = draw_problem(seed)
    best = best_known(problem)
    assert best is not None
    for method in RELAXATIONS if problem.design.consequent_bounds else ["boxes"]:
        bound = uncapped_bound(problem, method, best, node_limit=1000 if method == "boxes" else 4)
        assert bound <= best.objective * (1 + 1e-7) + 1e-12, method
