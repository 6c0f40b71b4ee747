"""The data of each problem in the catalogue, from its formula: inputs, then the target."""

import numpy as np


def even(function, low, high, count, inputs=1):
    axes = np.meshgrid(*[np.linspace(low, high, count)] * inputs, indexing="ij")
    columns = [axis.ravel() for axis in axes]
    return [*columns, function(*columns)]


def noisy(function, rows, deviation):
    generator = np.random.default_rng(0)
    x = np.sort(generator.uniform(0, 1, rows))
    return [x, function(x) + deviation * generator.standard_normal(rows)]


def sinusoid(x1, x2):
    return np.sin(np.pi * x1) / 3 + np.cos(np.pi * x2) / 6 + 0.5


def exponential(x1, x2):
    return 1 / (2.2419 * np.sqrt(3 * np.exp(3 * x1) + 2 * np.exp(-4 * x2))) - 0.0343


def sinc(x1, x2):
    return np.sinc(10 * x1 / np.pi) * np.sinc(10 * x2 / np.pi)


def sine(x):
    return np.sin(2 * np.pi * x)


def three_sines(x):
    return 0.6 * np.sin(np.pi * x) + 0.3 * np.sin(3 * np.pi * x) + 0.1 * np.sin(5 * np.pi * x)


def humps(x):
    return 1 / ((x - 0.3) ** 2 + 0.01) + 1 / ((x - 0.9) ** 2 + 0.04) - 6


def franke(x1, x2):
    a, b = 9 * x1, 9 * x2
    return (
        0.75 * np.exp(-((a - 2) ** 2 + (b - 2) ** 2) / 4)
        + 0.75 * np.exp(-((a + 1) ** 2) / 49 - (b + 1) / 10)
        + 0.5 * np.exp(-((a - 7) ** 2 + (b - 3) ** 2) / 4)
        - 0.2 * np.exp(-((a - 4) ** 2) - (b - 7) ** 2)
    )


def mackey_glass(lags, rows):
    """Euler steps of 0.1. The series is chaotic, so only exactly rounded operations are used."""
    series = [0.0] * 170 + [1.2]
    while len(series) <= 170 + 10 * (124 + rows):
        now, delayed = series[-1], series[-171]
        square = delayed * delayed
        tenth = (square * square) * (square * square) * square
        series.append(now + 0.1 * (0.2 * delayed / (1 + tenth) - 0.1 * now))
    whole_times, times = np.array(series[170::10]), np.arange(118, 118 + rows)
    return [whole_times[times - lag] for lag in (*lags, -6)]


DATA = {
    "parabola": lambda: even(np.square, -1, 1, 21),
    "plane": lambda: even(np.add, -1, 1, 11, inputs=2),
    "sinusoid": lambda: even(sinusoid, -1, 1, 7, inputs=2),
    "sinusoid-121": lambda: even(sinusoid, -1, 1, 11, inputs=2),
    "exponential": lambda: even(exponential, -1, 1, 5, inputs=2),
    "exponential-121": lambda: even(exponential, -1, 1, 11, inputs=2),
    "exponential-partition": lambda: even(exponential, -1, 1, 5, inputs=2),
    "sinc": lambda: even(sinc, -1, 1, 11, inputs=2),
    "sinc-bells": lambda: even(sinc, -1, 1, 11, inputs=2),
    "mackey-glass": lambda: mackey_glass((18, 12, 6, 0), 500),
    "mackey-glass-2": lambda: mackey_glass((12, 0), 500),
    "noisy-sine": lambda: noisy(sine, 50, 0.1),
    "noisy-sine-200": lambda: noisy(sine, 200, 0.1),
    "noisy-step": lambda: noisy(lambda x: np.tanh(12 * (x - 0.4)), 80, 0.15),
    "three-sines": lambda: even(three_sines, -1, 1, 101),
    "humps": lambda: even(humps, 0, 2, 101),
    "runge": lambda: even(lambda x: 1 / (1 + 25 * x**2), -1, 1, 41),
    "forrester": lambda: even(lambda x: (6 * x - 2) ** 2 * np.sin(12 * x - 4), 0, 1, 41),
    "franke": lambda: even(franke, 0, 1, 9, inputs=2),
    "inverse-powers": lambda: even(lambda a, b: (1 + a**-2 + b**-1.5) ** 2, 1, 5, 9, inputs=2),
}
