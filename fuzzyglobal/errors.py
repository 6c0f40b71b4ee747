"""Refusals. Each message is one sentence that names the offending part and what would work."""


class FuzzyGlobalError(ValueError):
    """The input cannot be used as given."""


class DataError(FuzzyGlobalError):
    """A table or an array is unusable."""


class DesignError(FuzzyGlobalError):
    """A design is malformed or contradicts itself."""


class OptionError(FuzzyGlobalError):
    """An option has an impossible value, or does not apply to the problem."""


class FormatError(FuzzyGlobalError):
    """A saved file cannot be read, or a format cannot hold what is to be written."""


class ModelError(FuzzyGlobalError):
    """An algebraic model is outside what the solver can bound."""
