"""The fuzzy system that users hold."""

import warnings
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import Any, Self

import numpy as np

from fuzzyglobal.arrays import Floats
from fuzzyglobal.errors import DesignError
from fuzzyglobal.files import PathLike
from fuzzyglobal.systems.formats.document import to_document
from fuzzyglobal.systems.formats.lookup import LookupTable, lookup_table
from fuzzyglobal.systems.formats.suffixes import writer_for
from fuzzyglobal.systems.inference import Inference, evaluate
from fuzzyglobal.systems.rulebase import RuleBase
from fuzzyglobal.systems.structure import Structure, build_structure
from fuzzyglobal.systems.words import in_words
from fuzzyglobal.tables.columns import columns_named


class FuzzySystem(RuleBase):
    """A rule base that predicts, prints its rules and saves itself."""

    @classmethod
    def of(cls, base: RuleBase) -> Self:
        return cls(base.inputs, base.output, base.rules, base.consequents, base.anchors, base.tnorm)

    @cached_property
    def structure(self) -> Structure:
        shapes = [[each.shape for each in variable.sets] for variable in self.inputs]
        return build_structure(shapes, self.rules, self.anchors, self.order, self.tnorm)

    def infer(self, X: Any, shares: bool = False) -> Inference:
        """Return each row's output and summed firing strength, and if asked each rule's share."""
        return evaluate(self.structure, self.parameters, columns_named(X, self.input_names), shares)

    def predict(self, X: Any) -> Floats:
        """Return the output for each row. A data frame's columns are matched by name.

        Where no rule fires, warn and give the middle of the target's range.
        """
        outputs = self.infer(X).outputs
        silent = np.flatnonzero(np.isnan(outputs))
        if silent.size:
            warnings.warn(
                f"No rule fires for {silent.size} of {len(outputs)} rows, first for row "
                f"{silent[0]} (counting from 0); they get the middle of the target's range.",
                RuntimeWarning,
                stacklevel=2,
            )
            outputs[silent] = (self.output.low + self.output.high) / 2
        return outputs

    def with_parameters(self, parameters: Any) -> Self:
        """Return the system of the same structure with another vector of ``parameters``."""
        values = np.asarray(parameters, dtype=float)
        if values.shape != self.parameters.shape:
            raise DesignError(
                f"The system has {self.parameters.size} parameters, not {values.shape}."
            )
        numbers = iter(values.tolist())
        inputs = tuple(
            variable._replace(
                sets=tuple(
                    each._replace(parameters=tuple(islice(numbers, len(each.parameters))))
                    for each in variable.sets
                )
            )
            for variable in self.inputs
        )
        consequents = values[-self.consequents.size :].reshape(self.consequents.shape)
        return replace(self, inputs=inputs, consequents=consequents)

    def lookup_table(self) -> LookupTable:
        """Return a partition's breakpoints, and its output at each combination of them."""
        return lookup_table(self)

    def save(self, path: PathLike) -> None:
        """Write the system in the format that the suffix names."""
        writer_for(path)(self, path)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, RuleBase) and to_document(self) == to_document(other)

    def __str__(self) -> str:
        return in_words(self)

    def __repr__(self) -> str:
        inputs, rules = ", ".join(self.input_names), len(self.rules)
        return f"<FuzzySystem: {self.output.name} from {inputs}, {rules} rules>"
