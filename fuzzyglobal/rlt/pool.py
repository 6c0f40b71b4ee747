"""Every row that the relaxation may use, laid out once. Each node fills in the values.

The rows are written in coordinates t that map the node's box to the unit box. So the bound-factor
products never change, and the program's own rows do.
"""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from fuzzyglobal.arrays import Bools, Floats, Ints
from fuzzyglobal.rlt import inequalities
from fuzzyglobal.rlt.lattice import Lattice, all_products
from fuzzyglobal.rlt.polynomials import Monomial, degree, times
from fuzzyglobal.rlt.program import Program
from fuzzyglobal.rlt.terms import integers, starts

TANGENTS = 8  # rows set aside for each curve
_MOST_PRODUCT_ENTRIES = 100_000
_SHARE_PRESENT = 0.3  # an equality is multiplied by a variable that meets this share of its own


class Pool(NamedTuple):
    """Rows ``values · columns >= 0``, or ``== 0``, where column -1 is the constant 1.

    In order: the program's rows (as in ``Terms``), the factors' secants, the tangents, the
    constraint-factor products, the bound-factor products, and the other rows that never change.
    """

    start: Ints
    column: Ints
    equality: Bools
    first_secant: int
    first_tangent: int
    first_product: int
    first_bound_factor: int


class Columns(NamedTuple):
    """Each column's monomial, and the curves that have tangents: the factors, then the squares."""

    start: Ints
    variable: Ints
    power: Ints
    lowered: Ints  # the column that is left when the entry's power falls by one
    nonlinear: Bools  # by variable
    curve_argument: Ints
    curve_result: Ints


class Recipe(NamedTuple):
    """How the values of the rows follow from the box.

    The monomials in ``expanded`` are expanded in t, one after another, into a list of weights.
    Then ``values[target] += multiplier * source``: for the first ``direct`` steps the source is a
    weight, and for the others, which form the constraint-factor products, it is another value.
    """

    expanded: Ints
    weights: int
    target: Ints
    source: Ints
    multiplier: Floats
    direct: int
    product_origin: Ints  # the program's row that each constraint-factor product multiplies


class Layout(NamedTuple):
    pool: Pool
    columns: Columns
    recipe: Recipe
    values: Floats  # of the rows that never change; the others' are 0
    bound_factors: int  # how many of those rows are bound-factor products


def lay_out(program: Program, full: bool) -> Layout:
    products = program.products()
    more = all_products(program) if full else _equality_products(program, products)
    lattice = Lattice(len(program.variables), products + more)
    rows = _Rows(lattice)
    rows.add_program(program)
    columns = _columns(program, lattice)
    first_secant = len(rows.patterns)
    curves = list(zip(columns.curve_argument.tolist(), columns.curve_result.tolist(), strict=True))
    for argument, result in curves[: len(program.factors)]:
        rows.add([-1, argument, result])
    first_tangent = len(rows.patterns)
    for argument, result in curves * TANGENTS:
        rows.add([-1, argument, result])
    first_product, direct = len(rows.patterns), len(rows.steps)
    origins = rows.add_constraint_products(program)
    families = inequalities.bound_factor_products(lattice)
    bound_factors = sum(len(matrix) * len(uses) for matrix, uses in families)
    families += inequalities.grid_products(lattice) + inequalities.triangles(lattice)
    parts = rows.entries(), *map(inequalities.entries, families)
    lengths, entries, values = map(np.concatenate, zip(*parts, strict=True))
    equality = np.zeros(len(lengths), dtype=bool)
    equality[: len(rows.equality)] = rows.equality
    sections = first_secant, first_tangent, first_product, len(rows.patterns)
    steps = np.array(rows.steps, dtype=float).reshape(-1, 3).T
    target, source = steps[:2].astype(np.int64, order="C")
    expanded = integers(lattice.columns[monomial] for monomial in rows.weight_start)
    recipe = Recipe(expanded, rows.weights, target, source, steps[2].copy(), direct, origins)
    pool = Pool(np.append(0, np.cumsum(lengths)), entries, equality, *sections)
    return Layout(pool, columns, recipe, values, bound_factors)


class _Rows:
    """Collects the rows' columns, and the steps that give their values."""

    def __init__(self, lattice: Lattice) -> None:
        self.lattice = lattice
        self.patterns: list[list[int]] = []
        self.equality: list[bool] = []
        self.starts = [0]
        self.steps: list[tuple[int, int, float]] = []
        self.weight_start: dict[Monomial, int] = {}
        self.weights = 0

    def add(self, pattern: list[int], equality: bool = False) -> None:
        self.patterns.append(pattern)
        self.equality.append(equality)
        self.starts.append(self.starts[-1] + len(pattern))

    def add_sum(self, parts: list[tuple[int, int, float]], equality: bool) -> None:
        """Add a row of (column, source, multiplier) parts. Its constant comes first."""
        places, first = {-1: 0}, self.starts[-1]
        self.steps += [(first + places.setdefault(c, len(places)), s, m) for c, s, m in parts]
        self.add(list(places), equality)

    def add_program(self, program: Program) -> None:
        expansions: dict[Monomial, list[tuple[int, int]]] = {}
        for place, body in enumerate(program.bodies()):
            for monomial in body:
                if monomial not in expansions:
                    divisors = self.lattice.divisor_columns(monomial)
                    expansions[monomial] = [(c, self.weights + k) for k, c in enumerate(divisors)]
                    self.weight_start[monomial] = self.weights
                    self.weights += len(divisors)
            sign = 1.0 if place else -1.0
            parts = [(c, s, sign * value) for m, value in body.items() for c, s in expansions[m]]
            self.add_sum(parts, place > 0 and program.rows[place - 1].equality)

    def add_constraint_products(self, program: Program) -> Ints:
        """Multiply rows by t and 1 - t, wherever that needs no new column."""
        shifts, origins = _shifts(program, self.lattice), []
        limit = len(self.steps) + _MOST_PRODUCT_ENTRIES
        for place, row in enumerate(program.rows, start=1):
            entries = list(enumerate(self.patterns[place], start=self.starts[place]))
            if len(entries) < 3 or any(column not in shifts for _, column in entries):
                continue
            common = set(shifts[entries[-1][1]]).intersection(*(shifts[c] for _, c in entries[1:]))
            for variable in sorted(common) if len(self.steps) < limit else ():
                parts = [(shifts[column][variable], source, 1.0) for source, column in entries]
                self.add_sum(parts, row.equality)
                origins.append(place)
                if not row.equality:
                    own = [(column, source, 1.0) for source, column in entries]
                    self.add_sum(own + [(c, s, -1.0) for c, s, _ in parts], equality=False)
                    origins.append(place)
        return integers(origins)

    def entries(self) -> tuple[Ints, Ints, Floats]:
        """Return every row's length, and every entry's column and first value."""
        columns = integers(column for pattern in self.patterns for column in pattern)
        return integers(map(len, self.patterns)), columns, np.zeros(len(columns))


def _lowered(monomial: Monomial, place: int) -> Monomial:
    variable, power = monomial[place]
    return monomial[:place] + ((variable, power - 1),) * (power > 1) + monomial[place + 1 :]


def _shifts(program: Program, lattice: Lattice) -> dict[int, dict[int, int]]:
    """Map a column and a variable to the column of their product, where there is one."""
    shifts: dict[int, dict[int, int]] = defaultdict(dict)
    for monomial, column in lattice.columns.items():
        for place, (variable, _) in enumerate(monomial):
            shifts[lattice.columns[_lowered(monomial, place)]][variable] = column
    for monomial, column in lattice.columns.items():
        if column in shifts or len(monomial) > 1:
            shifts[column].update((v, column) for v, _ in monomial if program.variables[v].binary)
    return shifts


def _equality_products(program: Program, products: list[Monomial]) -> list[Monomial]:
    """List the products that complete a linear equality times a variable."""
    partners = defaultdict(set)
    for monomial in products:
        if degree(monomial) == 2:
            partners[monomial[0][0]].add(monomial[-1][0])
            partners[monomial[-1][0]].add(monomial[0][0])
    found = []
    for row in program.rows:
        if not row.equality or any(degree(monomial) > 1 for monomial in row.body):
            continue
        members = [monomial[0][0] for monomial in row.body if monomial]
        if all(member in partners for member in members):
            met = Counter(partner for member in members for partner in partners[member])
            found += [
                times(((variable, 1),), ((member, 1),))
                for variable in sorted(met)
                if met[variable] >= max(2, _SHARE_PRESENT * len(members))
                for member in members
                if member != variable or not program.variables[member].binary
            ]
    return found


def _columns(program: Program, lattice: Lattice) -> Columns:
    monomials, count = lattice.monomials(), len(program.variables)
    nonlinear = np.zeros(count, dtype=bool)
    nonlinear[program.nonlinear_variables()] = True
    squares = [j for j in range(count) if ((j, 2),) in lattice.columns]
    curves = [(factor.argument, factor.result) for factor in program.factors]
    curves += [(j, lattice.columns[((j, 2),)]) for j in squares]
    return Columns(
        starts(map(len, monomials)),
        integers(variable for monomial in monomials for variable, _ in monomial),
        integers(power for monomial in monomials for _, power in monomial),
        integers(lattice.columns[_lowered(m, k)] for m in monomials for k in range(len(m))),
        nonlinear,
        integers(argument for argument, _ in curves),
        integers(result for _, result in curves),
    )
