from pathlib import Path

import pytest
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import families
import shatter
from families import Reals, hypothesis_class
from tests import naive

EXAMPLES = Path(__file__).parents[2] / "examples" / "my_class.py"


@hypothesis_class(parameters={"t": Reals(-5, 5)}, points=Reals(-5, 5))
def above(params, x):
    return x >= params["t"]


def test_finite_spaces_give_exact_answers():
    table = [
        [x >= start and (x - start) % step == 0 for x in range(12)]
        for start in range(12)
        for step in range(1, 12)
    ]
    result = shatter.vc_dimension(f"{EXAMPLES}:progressions")
    assert result.lower == result.upper == naive.vc(table)


def test_points_and_parameters_need_not_be_numbers():
    @hypothesis_class(parameters={"letter": list("abcd")}, points=["ab", "bc", "xyz"])
    def contains(params, word):
        return params["letter"] in word

    result = shatter.vc_dimension(contains)
    assert (result.witness.points, result.upper) == (("ab", "bc"), 2)
    assert shatter.verify(result.to_dict(), contains).valid


def test_a_black_box_gets_lower_bounds_and_is_never_impossible():
    found = shatter.labelings(above, [1, 2, 3])
    assert (len(found), found.complete) == (4, False)
    assert shatter.realize(above, [1, 2], "10").verdict == "undecided"
    assert shatter.is_shattered(above, [1, 2]).shattered is None
    for points in (None, [1, 2, 3]):
        result = shatter.vc_dimension(above, points, time_limit=20 if points else 1)
        assert (result.lower, result.upper) == (1, points and 3)


def test_an_exception_is_reported_with_the_parameters_and_the_point():
    @hypothesis_class(parameters={"k": [1, 0]}, points=[7, 8])
    def divides(params, x):
        return x % params["k"] == 0

    with pytest.raises(
        shatter.InputError, match=r"divides raised ZeroDivisionError.* 7 with k = 0"
    ):
        shatter.vc_dimension(divides)


def test_a_subclass_is_found_in_a_file_or_through_an_entry_point(command, tmp_path, monkeypatch):
    record = tmp_path / "stripes-1.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Name: stripes\nVersion: 1\n")
    (record / "entry_points.txt").write_text("[shatter.families]\nstripes = my_class:Stripes\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.syspath_prepend(EXAMPLES.parent)
    for name in ("stripes", f"{EXAMPLES}:Stripes"):
        assert command("check", name, "--points", "20 50 90", "--json").json["shattered"] is True
    assert "stripes" in command("families").out
    assert "did you mean 'Stripes'" in command("vc", f"{EXAMPLES}:stripes").err


def test_a_classifier_gets_lower_bounds_only():
    assert shatter.is_shattered(SVC(kernel="linear"), "0,0 1,0 0,1").shattered is True
    stump = DecisionTreeClassifier(max_depth=1)
    assert shatter.realize(stump, "cube:2", "0110").verdict == "undecided"
    assert not shatter.labelings(stump, "cube:2").complete


@pytest.mark.parametrize(
    ("family", "value"),
    [
        (shatter.complement("intervals"), 2),
        (shatter.complement("halfspaces:d=2"), 3),
        (shatter.union("intervals", shatter.complement("intervals")), 3),
        (shatter.k_fold_union("intervals", 2), 4),
        (shatter.k_fold_intersection("conjunctions:n=3", 2), 3),
        (shatter.restrict("halfspaces", "0,0 1,1 2,2"), 2),
        (shatter.dual("halfspaces:d=2"), 2),
        (shatter.dual("conjunctions:n=3"), 3),
    ],
    ids=lambda value: type(value).__name__,
)
def test_combinators_have_the_known_dimensions(family, value):
    result = shatter.vc_dimension(family, time_limit=120)
    assert result.lower == result.upper == value
    assert shatter.verify(result.to_dict(), family).valid
    shatter.check_conformance(family, rounds=4)


def test_a_fold_of_a_black_box_is_never_impossible():
    assert shatter.realize(shatter.k_fold_union(above, 2), [1, 2], "10").verdict == "undecided"


def test_classes_on_different_points_cannot_be_joined():
    with pytest.raises(shatter.InputError, match="different points"):
        shatter.union("thresholds", families.Halfspaces(d=2))


@pytest.mark.parametrize("options", [{"time_limit": "3"}, {"rng": "x"}, {"workers": 1.5}])
def test_an_option_of_the_wrong_type_is_our_error(options):
    with pytest.raises(shatter.InputError):
        shatter.vc_dimension("thresholds", **options)


def test_a_range_beyond_counting_is_refused():
    seeded = hypothesis_class(parameters={"seed": range(2**64)}, points=range(3))(lambda p, x: True)
    with pytest.raises(shatter.LimitError):
        shatter.vc_dimension(seeded)
