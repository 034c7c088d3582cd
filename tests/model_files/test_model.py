import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import forecasting
from forecasting import methods
from forecasting.bands.outlook import Outlook
from forecasting.bands.spread import LEVELS
from forecasting.forecasts.starts import starts
from forecasting.methods import cmtl
from forecasting.methods.cmtl.network import EVOLVED_UNITS, RAMP_UNITS
from forecasting.methods.leaving_out import left_out_by
from forecasting.model_files.model import Model, load_model, shipped
from forecasting.predictors import build
from forecasting.predictors.inputs import SUBTASKS
from forecasting.support.errors import InputError
from tests.samples import csv, track, tracks


def numbers(*arguments, **options):
    return forecasting.forecast(*arguments, **options).drop(columns="model")


def spoiled(model, keep):
    """The model with every member but `keep` made useless."""
    arrays = dict(model.arrays)
    bad = [key for key in arrays if key.count("/") > 3 and key.split("/")[2] != str(keep)]
    return Model(model.metadata, arrays | {key: arrays[key] * 0 for key in bad})


@pytest.mark.parametrize(
    "asked", [{"storm": "Yasi"}, {"sources": track(start="2011-02-01")}], ids=["browsed", "uploaded"]
)
def test_a_training_season_is_forecast_only_by_the_member_that_left_it_out(asked):
    model, member = shipped("cmtl"), left_out_by(2011)
    usual = numbers(**asked, every_fix=True)
    pd.testing.assert_frame_equal(numbers(**asked, every_fix=True, model=spoiled(model, member)), usual)
    assert not numbers(**asked, every_fix=True, model=spoiled(model, member + 1)).equals(usual)


@pytest.mark.parametrize("method", methods.NETWORKS)
def test_a_new_season_uses_every_member_and_an_archive_season_one(method):
    eligible = shipped(method).ensemble(method, True).eligible(np.arange(1980, 2028))
    assert list(eligible.sum(axis=0)) == [1] * 45 + [6] * 3


@pytest.mark.parametrize("module", range(4))
def test_changing_a_larger_module_never_changes_a_smaller_cascade(module):
    [batch] = starts(tracks(csv(track()))).batches
    inputs = shipped("cmtl").ensemble("cmtl", True).own_columns(batch.inputs)
    weights = shipped("cmtl").ensemble("cmtl", True).members[0].median
    changed = {name: array.copy() for name, array in weights.items()}
    for name, units in (("evolved", EVOLVED_UNITS), ("ramps", RAMP_UNITS)):
        changed[name][units[module] :] += 1
        changed[name][:, inputs.widths[module] :] += 1
    for name in ("bias", "evolved_readout", "ramp_readout"):
        changed[name][module + 1 :] += 1
    small, large = inputs.limit(SUBTASKS[module]), inputs.limit(SUBTASKS[module + 1])
    assert (cmtl.predict(changed, small) == cmtl.predict(weights, small)).all()
    assert (cmtl.predict(changed, large) != cmtl.predict(weights, large)).all()


def test_a_saved_model_reloads_to_the_same_numbers(tmp_path):
    shipped("cmtl").save(tmp_path / "copy")
    pd.testing.assert_frame_equal(numbers(track(), model=tmp_path / "copy"), numbers(track()))


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[: len(data) // 2], lambda data: data[:9000] + bytes(200_000) + data[209_000:]],
)
def test_a_damaged_model_is_named(tmp_path, damage):
    shipped("cmtl").save(path := tmp_path / "model.npz")
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(InputError, match=r"model\.npz: .*damaged"):
        forecasting.forecast(track(), model=path)


def test_a_model_from_a_newer_version_is_refused(tmp_path):
    np.savez(tmp_path / "new.npz", metadata=json.dumps({"format_version": 3}))
    with pytest.raises(InputError, match="newer Cyclocast"):
        load_model(tmp_path / "new.npz")


def test_category_chances_agree_with_the_quantiles():
    quantiles_kt = np.broadcast_to(np.float32([40, 45, 52, 60, 70, 82, 90]), (1, 20, 7))
    outlook = replace(Outlook.blank(1), quantiles_kt=quantiles_kt)
    assert [outlook.p_at_least(wind_kt)[0, 0] for wind_kt in quantiles_kt[0, 0]] == pytest.approx(1 - LEVELS, abs=1e-5)
    chances = [outlook.p_at_least(wind_kt)[0, 0] for wind_kt in range(0, 200, 5)]
    assert chances == sorted(chances, reverse=True) and chances[0] > 0.999 and chances[-1] < 0.001


def rewritten(tmp_path, metadata=dict, arrays=dict):
    shipped("cmtl").save(path := tmp_path / "model.npz")
    stored = dict(np.load(path))
    described = metadata(json.loads(str(stored.pop("metadata"))))
    np.savez(path, metadata=json.dumps(described), **arrays(stored))
    return path


@pytest.mark.parametrize("states_shapes", [True, False])
def test_a_model_of_the_wrong_shapes_is_named(tmp_path, states_shapes):
    path = rewritten(
        tmp_path,
        lambda metadata: metadata if states_shapes else metadata | {"shapes": {}},
        lambda arrays: {key: array[:, :-3] if key.endswith("/ramps") else array for key, array in arrays.items()},
    )
    with pytest.raises(InputError, match=r"model\.npz: .*damaged"):
        forecasting.forecast(track(), model=path)


def test_a_model_that_needs_an_unknown_predictor_says_which(tmp_path):
    path = rewritten(tmp_path, lambda metadata: json.loads(json.dumps(metadata).replace("log wind", "ocean heat")))
    with pytest.raises(InputError, match="ocean heat"):
        forecasting.forecast(track(), model=path)


def test_a_new_predictor_leaves_earlier_models_as_they_were(monkeypatch):
    usual, place = forecasting.forecast(track()), build._place
    monkeypatch.setattr(build, "_place", lambda *given: [("new", "ocean", np.ones(len(given[1]))), *place(*given)])
    pd.testing.assert_frame_equal(forecasting.forecast(track()), usual)


def test_every_predictor_has_a_name_of_its_own():
    [batch] = starts(tracks(track())).batches
    assert len({column.name for column in batch.inputs.columns}) == len(batch.inputs.columns)
