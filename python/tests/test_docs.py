"""Runs the examples in the manual."""

import doctest
import re

import pytest

from support import ROOT

MANUAL = ROOT / "docs" / "python.md"
LOCAL, SPARK = MANUAL.read_text(encoding="utf-8").split("\n## Spark\n")


def run(text):
    examples = "\n".join(re.findall(r"```pycon\n(.*?)```", text, re.DOTALL))
    test = doctest.DocTestParser().get_doctest(examples, {}, MANUAL.name, None, 0)
    results = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(test)
    assert (results.failed, results.attempted) == (0, text.count("\n>>> "))


def test_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run(LOCAL)


@pytest.mark.parametrize("page", ["scoring.md", "variants.md"])
def test_examples_of_other_pages(page):
    run((ROOT / "docs" / page).read_text(encoding="utf-8"))


@pytest.mark.spark
@pytest.mark.usefixtures("spark")
def test_spark_examples():
    run(SPARK)
