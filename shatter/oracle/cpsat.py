"""The oracle for classes with finitely many essentially different members."""

from typing import Any

from ortools.sat.python import cp_model

from families.constraints import AtLeast, IntegerModel
from families.verdicts import Impossible, Realized, Undecided, Verdict
from shatter.runtime.run import Run


class IntegerSolver:
    def __init__(self, model: IntegerModel, run: Run) -> None:
        self._model, self._run = model, run

    def decide(self, labels: str) -> Verdict:
        problem = cp_model.CpModel()
        variables = [problem.new_int_var(low, high, "") for low, high in self._model.ranges]
        demands = (self._model.demand(i, label == "1") for i, label in enumerate(labels))
        for inequality in (*self._model.always, *demands):
            self._run.check()
            problem.add(_sum(inequality, variables) >= inequality.bound)
        return solve(problem, variables, self._model.decode, self._run)


def _sum(inequality: AtLeast, variables: list[Any]) -> Any:
    terms = [variables[i] for i in inequality.terms]
    return cp_model.LinearExpr.weighted_sum(terms, list(inequality.terms.values()))


def solve(problem: Any, variables: list[Any], decode: Any, run: Run) -> Verdict:
    """Run CP-SAT so that Ctrl-C and the time limit stay ours, and its answer is repeatable."""
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.catch_sigint_signal = False
    try:
        status = run.call(solver.solve, problem)
    finally:
        solver.stop_search()
    if status in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return Realized(decode([solver.value(variable) for variable in variables]))
    if status == cp_model.INFEASIBLE:
        return Impossible("CP-SAT finds no parameters, in a complete search", "solver")
    return Undecided(f"CP-SAT ended with {solver.status_name(status)}")
