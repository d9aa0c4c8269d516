"""Two classes written in Python. Try: shatter vc examples/my_class.py:progressions"""

from families import Family, Reals, hypothesis_class


@hypothesis_class(parameters={"start": range(12), "step": range(1, 12)}, points=range(12))
def progressions(params, x):
    return x >= params["start"] and (x - params["start"]) % params["step"] == 0


class Stripes(Family):
    parameter_space = {"width": Reals(1, 10)}  # noqa: RUF012
    point_space = (Reals(0, 100),)

    def label(self, parameters, point):
        return point[0] // parameters["width"] % 2 == 0
