"""Streamlit's entry script."""

import threading

from forecasting.support.resources import WARM_UP, app_module

app_module("stepping.browser").prepare()

# Two threads that import pandas at once can each see it half made.
for thread in threading.enumerate():
    if thread.name == WARM_UP:
        thread.join()

app_module("shell.pages").run()
