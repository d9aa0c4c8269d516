import json

import pytest

from shatter.search import timing


@pytest.fixture(autouse=True)
def short_repeats(monkeypatch):
    monkeypatch.setattr(timing, "SECONDS_A_REPEAT", 0.05)


def test_a_saved_run_is_compared_row_by_row(command, tmp_path):
    arguments = ("bench", "a*x + b*y >= c", "--points", "grid:3x4", "--json")
    saved = command(*arguments).json
    assert {row["route"] for row in saved["rows"]} == {"enumerator", "oracle", "python"}
    assert saved["machine"]["cores"] >= 1 and set(saved["start_up"]) == {"a*x + b*y >= c"}
    saved["rows"][0]["rate"] = 2.0
    (tmp_path / "saved.json").write_text(json.dumps(saved))
    first = command(*arguments, "--against", tmp_path / "saved.json").json["rows"][0]
    assert first["slowest"] <= first["rate"] <= first["fastest"]
    assert (first["points"], first["ratio"]) == (8, first["rate"] / 2)


def test_what_is_not_a_benchmark_is_refused(command, tmp_path):
    (tmp_path / "other.json").write_text("[]")
    assert "not a benchmark" in command("bench", "--against", tmp_path / "other.json").err
