"""A table for Egyptian Rat Screw. The names in `__all__` are the public API; all else may change."""

from typing import TYPE_CHECKING

from engine.errors import RatscrewError

if TYPE_CHECKING:
    from ratscrew.headless.simulated_table import SimulatedTable

__all__ = ["RatscrewError", "SimulatedTable"]


def __getattr__(name: str) -> object:
    # Imported on demand, so that commands such as `replay` do not load the whole table.
    if name == "SimulatedTable":
        from ratscrew.headless.simulated_table import SimulatedTable

        return SimulatedTable
    raise AttributeError(f"module 'ratscrew' has no attribute {name!r}")
