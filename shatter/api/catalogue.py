"""The list of built-in families."""

from dataclasses import asdict, dataclass
from typing import Any

from families.registry import BUILTINS
from shatter.api.python_classes import registered
from shatter.evidence.results import SCHEMA
from shatter.view.phrases import columns


@dataclass(frozen=True)
class Entry:
    name: str
    spec: str  # with the default options
    options: dict[str, int]
    definition: str


@dataclass(frozen=True)
class Catalogue:
    families: tuple[Entry, ...]

    def to_dict(self) -> dict[str, Any]:
        return {"schema": SCHEMA, "families": [asdict(entry) for entry in self.families]}

    def __str__(self) -> str:
        rows = [(entry.spec, entry.definition) for entry in self.families]
        heading = "The built-in families, with their default options. Points set a d or n left out."
        return "\n".join([heading, *columns(rows, "<<")])


def list_families() -> Catalogue:
    """The built-in families, with their options and their conventions.

    >>> list_families().families[0].definition
    'label 1 when x >= t'
    """
    defaults = [family() for family in BUILTINS.values()]
    own = [Entry(f.name, f.spec, f.options, f"label 1 when {f.convention}") for f in defaults]
    others = [Entry(name, name, {}, f"registered as {e.value}") for name, e in registered().items()]
    return Catalogue((*own, *others))
