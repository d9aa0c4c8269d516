"""The options that commands share, and how a command's result becomes output."""

import inspect
import json
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated, Any

import typer

from families.errors import InputError
from shatter.api.questions import Options
from shatter.api.resolve import as_family, names_a_file
from shatter.cli.progress import ProgressLine
from shatter.evidence.results import Answer
from shatter.formats.classes import READERS, read_class
from shatter.runtime.cluster import connect
from shatter.view.text import lines

CLAIM_IS_FALSE, INTERRUPTED = 1, 130

app = typer.Typer(
    help="An exact explorer of shattering and VC dimension. Try: shatter vc 'a <= x <= b'",
    context_settings={"help_option_names": ["-h", "--help"]},
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


Class = Annotated[
    str,
    typer.Argument(
        metavar="CLASS",
        help='A formula such as "a <= x <= b", a family such as intervals:k=2 (see `shatter '
        "families`), a file, or file.py:name.",
    ),
]
Points = Annotated[
    str | None,
    typer.Option(
        "--points",
        metavar="POINTS",
        help='"1 2 3", "0,0 1/2,0.25", 1..10, cube:5, grid:4x4, random:50 or a file; '
        "for a finite class, names (default: all).",
    ),
]


@dataclass
class Shared:
    """Each field is an option of every command that takes a `Shared`."""

    as_json: Annotated[bool, typer.Option("--json", help="Print the answer as JSON.")] = False
    time_limit: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Then stop, with the bounds so far.")
    ] = None
    workers: Annotated[
        int | None, typer.Option(metavar="N", help="Threads to use (default: one a core).")
    ] = None
    seed: Annotated[int, typer.Option(metavar="N", help="Seed for all that is random.")] = 0
    no_citations: Annotated[
        bool, typer.Option("--no-citations", help="Use no published value: compute or prove.")
    ] = False
    checkpoint: Annotated[
        str | None, typer.Option(metavar="FILE", help="Save progress there, and resume from it.")
    ] = None
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run long searches on this Dask cluster.")
    ] = None
    format: Annotated[
        str | None, typer.Option(metavar="NAME", help=f"Read the file as {', '.join(READERS)}.")
    ] = None
    transpose: Annotated[
        bool, typer.Option("--transpose", help="Swap the file's hypotheses and points.")
    ] = False
    neighborhoods: Annotated[
        str, typer.Option(metavar="closed|open", help="A graph's hypotheses.")
    ] = "closed"
    progress: ProgressLine = field(default_factory=ProgressLine, init=False)

    @property
    def options(self) -> Options:
        return Options(
            workers=self.workers,
            time_limit=self.time_limit,
            rng=self.seed,
            progress=self.progress,
            checkpoint=self.checkpoint,
            executor=connect(self.scheduler) if self.scheduler else None,
        )

    def family(self, text: str) -> Any:
        if names_a_file(text):
            return read_class(
                text, format=self.format, transpose=self.transpose, neighborhoods=self.neighborhoods
            )
        if self.format or self.transpose or self.neighborhoods != "closed":
            raise InputError("--format, --transpose and --neighborhoods are for files; omit them")
        return as_family(text)


class _Command(typer.core.TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """A formula may begin with a minus sign. A space in front keeps it from being an option."""
        spaced = [f" {arg}" if re.match(r"-(?!-).*[<>=≤≥≠]", arg) else arg for arg in args]
        return super().parse_args(ctx, spaced)


def command(name: str, takes: tuple[str, ...] | None = None) -> Callable[[Any], Any]:
    """Register `function(shared, ...)`, which returns a result, as a command.

    `takes` names the shared options that apply, if not all of them do.
    """
    shared_parameters = [
        parameter.replace(kind=parameter.KEYWORD_ONLY)
        for parameter in inspect.signature(Shared).parameters.values()
        if takes is None or parameter.name in takes
    ]

    def register(function: Callable[..., Any]) -> Callable[..., Any]:
        def invoke(**arguments: Any) -> int:
            shared = Shared(**{p.name: arguments.pop(p.name) for p in shared_parameters})
            try:
                result = function(shared, **arguments)
            finally:
                shared.progress.clear()
            return show(result, shared)

        _, *own = inspect.signature(function).parameters.values()
        invoke.__signature__ = inspect.Signature([*own, *shared_parameters])  # type: ignore[attr-defined]
        invoke.__annotations__ = {p.name: p.annotation for p in (*own, *shared_parameters)}
        app.command(name, help=function.__doc__, cls=_Command)(invoke)
        return function

    return register


def show(result: Any, shared: Shared) -> int:
    """Print a result, and give the exit status that it calls for."""
    if shared.as_json:
        print(json.dumps(result.to_dict()))
    elif isinstance(result, Answer):
        sys.stdout.writelines(f"{line}\n" for line in lines(result))
    else:
        print(result)
    if getattr(result, "stopped", None) == "interrupt":
        return INTERRUPTED
    return CLAIM_IS_FALSE if getattr(result, "refutes_a_claim", False) else 0
