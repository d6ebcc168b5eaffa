"""The functions of the catalogue, as this module's attributes. `_functions.pyi` lists them."""

from ._public import by_name

_functions = by_name()
globals().update(_functions)
__all__ = sorted(_functions)  # noqa: PLE0605
