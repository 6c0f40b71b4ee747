import numba
import numpy as np

from fuzzyglobal.boxes.general.elementary import exp, log


@numba.njit
def both(values):
    return [(exp(value), log(abs(value))) for value in values]


def test_exp_and_log_are_good_to_the_last_digits():
    generator = np.random.default_rng(0)
    values = np.concatenate(
        [generator.uniform(-700, 700, 2000), 10 ** generator.uniform(-300, 0.5, 2000)]
    )
    found = np.array(both(np.append(values, [0.0, -np.inf, np.inf])))
    np.testing.assert_allclose(found[:-3, 0], np.exp(values), rtol=1e-15)
    np.testing.assert_allclose(found[:-3, 1], np.log(np.abs(values)), rtol=1e-15)
    assert found[-3:].tolist() == [[1, -np.inf], [0, np.inf], [np.inf, np.inf]]
