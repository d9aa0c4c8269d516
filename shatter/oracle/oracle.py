"""The one door to the solvers. What they call realized is evaluated again here, exactly."""

from collections.abc import Callable
from functools import cached_property

from families.base import Family
from families.constraints import IntegerModel, LinearModel, Procedure
from families.points import Points
from families.verdicts import Impossible, Realized, Undecided, Verdict, repeated_point
from shatter.runtime.run import Run


class Oracle:
    """Decides labelings of fixed points. Labels may be given for the first few points only."""

    def __init__(self, family: Family, points: Points, run: Run) -> None:
        self.family, self.points, self.run = family, points, run

    def decide(self, labels: str) -> Verdict:
        """The solver's verdict, with the family's own argument in place of its bare word."""
        self.run.check()
        if (clash := repeated_point(self.points, labels)) is not None:
            return clash
        verdict = self._solver(labels)
        if isinstance(verdict, Realized):
            given = self.family.labels(verdict.parameters, self.points[: len(labels)])
            if given != labels or not self.family.admits(verdict.parameters):
                return Undecided("the solver's parameters failed the exact check")
        elif isinstance(verdict, Undecided) or verdict.basis == "solver":
            argument = self.family.refute(self.points, labels)
            return verdict if argument is None else argument
        return verdict

    def refute(self, labels: str) -> Impossible | None:
        """A proof that the labeling is impossible, without loading a solver if that can be done."""
        verdict = self.family.refute(self.points, labels)
        if verdict is not None:
            return verdict
        decided = self.decide(labels)
        return decided if isinstance(decided, Impossible) else None

    @cached_property
    def _solver(self) -> Callable[[str], Verdict]:
        match self.family.constraints(self.points):
            case LinearModel() as linear:
                from shatter.oracle.lp import LinearSolver

                return LinearSolver(linear, self.run).decide
            case IntegerModel() as integer:
                from shatter.oracle.cpsat import IntegerSolver

                return IntegerSolver(integer, self.run).decide
            case Procedure(decide):
                return lambda labels: decide(labels, self.run)
        return lambda labels: Undecided("the class has no oracle")
