"""The public names are described in full, and their examples and the guide's run as they are written."""

import doctest
import inspect
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from unittest import mock

import joblib
import pytest

import forecasting
from forecasting.api.threats import Request
from forecasting.support import processes, resources

GUIDE = Path(__file__).parents[2] / "docs/python.md"
PUBLIC = {name: getattr(forecasting, name) for name in forecasting.__all__}
FUNCTIONS = {name: each for name, each in PUBLIC.items() if inspect.isfunction(each)}
TESTED_ELSEWHERE = {forecasting.train_module}
"""Its example is skipped, as it needs twenty storms. tests/training/test_modules.py makes the same call."""


@pytest.fixture(autouse=True)
def in_a_folder_with_a_model(tmp_path, monkeypatch):
    """Training stays in this process, since workers take longer to start than the example's small fit does."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(resources.DATA / "models/cmtl.npz", "office.npz")
    monkeypatch.setattr(processes, "results", joblib.Parallel(1, return_as="generator"))
    with mock.patch.dict(os.environ):  # Training sets variables that are meant for its workers.
        yield


def section(documented, heading):
    found = re.search(rf"^{heading}:\n((?:    .*\n?)+)", inspect.getdoc(documented), re.MULTILINE)
    return found[1] if found else ""


def listed(documented, heading):
    return set(re.findall(r"^    (\w+): ", section(documented, heading), re.MULTILINE))


def described(function):
    """The parameters that a docstring lists, or for which it points to another."""
    names = listed(function, "Args")
    if "`help(forecasting)` describes" in function.__doc__:
        names |= listed(forecasting, "Shared parameters")
    if "`my_forecast` describes" in function.__doc__:
        names |= listed(forecasting.my_forecast, "Args")
    return names


def example_code(documented):
    return "".join(example.source for example in doctest.DocTestParser().get_examples(documented.__doc__))


def run_examples(documented, names):
    """Gives the names that the examples leave behind."""
    test = doctest.DocTestParser().get_doctest(documented.__doc__, names, documented.__name__, None, None)
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    report = []
    results = runner.run(test, out=report.append, clear_globs=False)
    assert not results.failed, "".join(report)
    assert results.attempted == len(test.examples) or documented in TESTED_ELSEWHERE
    return test.globs


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_describes_its_parameters_and_its_result(name):
    function = FUNCTIONS[name]
    signature = inspect.signature(function)
    parameters = set(signature.parameters) | (Request.__optional_keys__ if name == "places" else set())
    assert listed(function, "Args") <= parameters <= described(function)
    assert section(function, "Returns") or signature.return_annotation is None


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_has_an_example_that_runs(name, request):
    assert f"forecasting.{name}(" in example_code(FUNCTIONS[name])
    if name == "fetch":
        request.getfixturevalue("served")
    run_examples(FUNCTIONS[name], run_examples(forecasting, {}))


@pytest.mark.parametrize("name", sorted(PUBLIC.keys() - FUNCTIONS.keys()))
def test_a_class_is_used_in_an_example(name):
    assert any(f"forecasting.{name}" in example_code(each) for each in (forecasting, *FUNCTIONS.values()))


def test_the_guide_names_everything_and_its_code_runs(served):
    guide = GUIDE.read_text(encoding="utf-8")
    assert [name for name in PUBLIC if not re.search(rf"(`|forecasting\.){name}\b", guide)] == []
    exec("\n".join(re.findall(r"```python\n(.*?)```", guide, re.DOTALL)), {})
    assert forecasting.issued()["storm"].tolist() == ["Tessa"]


def test_importing_the_package_loads_none_of_it():
    code = "import sys, forecasting; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=GUIDE.parents[1], text=True).split()
    assert [name for name in loaded if name.startswith(("forecasting.", "pandas"))] == []
