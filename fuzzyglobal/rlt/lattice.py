"""The columns of the relaxation: every divisor of the program's monomials."""

from collections import Counter
from collections.abc import Iterable
from itertools import combinations_with_replacement

from fuzzyglobal.rlt.polynomials import Monomial, degree, divisors
from fuzzyglobal.rlt.program import Program


class Lattice:
    """Column j is variable j, and products follow. The constant 1 has the index -1."""

    def __init__(self, variables: int, products: Iterable[Monomial]) -> None:
        self.columns: dict[Monomial, int] = {((j, 1),): j for j in range(variables)}
        self.columns[()] = -1
        self.j_sets: dict[
            Monomial, list[int]
        ] = {}  # the divisors of monomials that divide no other
        for monomial in sorted(products, key=degree, reverse=True):
            if monomial not in self.columns:
                self.j_sets[monomial] = [
                    self.columns.setdefault(part, len(self.columns) - 1)
                    for part in divisors(monomial)
                ]

    def monomials(self) -> list[Monomial]:
        """List the monomials by column."""
        return [monomial for monomial in self.columns if monomial]

    def divisor_columns(self, monomial: Monomial) -> list[int]:
        return self.j_sets.get(monomial) or [self.columns[part] for part in divisors(monomial)]


def all_products(program: Program) -> list[Monomial]:
    """List every monomial of the program's degree in its nonlinear variables, for full RLT."""
    products = program.products()
    variables = sorted({variable for monomial in products for variable, _ in monomial})
    choices = combinations_with_replacement(variables, max(map(degree, products), default=1))
    return [
        tuple((v, 1 if program.variables[v].binary else p) for v, p in Counter(choice).items())
        for choice in choices
    ]
