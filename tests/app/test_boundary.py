"""The dashboard runs no model itself."""

import pkgutil
from importlib import import_module

import app
from forecasting.forecasts.drivers import drivers_kt
from forecasting.forecasts.predict import predict
from forecasting.forecasts.similar import similar_storms
from forecasting.forecasts.starts import starts
from forecasting.model_files.model import shipped
from forecasting.own_forecast.forecast import own_forecast
from forecasting.threats.assessment import assess

FUNCTIONS = (predict, starts, own_forecast, assess, drivers_kt, similar_storms, shipped)
# Pages need the classes of these modules, so a contract on whole modules cannot hold this.
FORBIDDEN = {id(each) for function in FUNCTIONS for each in (function, import_module(function.__module__))}


def model_runners_in(module_name):
    return [name for name, value in vars(import_module(module_name)).items() if id(value) in FORBIDDEN]


def test_no_module_of_the_dashboard_imports_a_function_that_runs_a_model():
    modules = {each.name for each in pkgutil.walk_packages(app.__path__, "app.")} - {"app.dashboard"}
    assert "app.snapshots.case" in modules
    assert [f"{module}.{name}" for module in modules for name in model_runners_in(module)] == []


def test_the_check_finds_them_where_they_belong():
    assert {"predict", "assess", "shipped"} <= set(model_runners_in("forecasting.api.browsing"))
