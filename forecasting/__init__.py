"""Tropical-cyclone intensity forecasts for the South Pacific and South Indian Ocean.

Winds are 1-minute means in knots, times are in UTC, and positions are degrees north and east, unless a parameter
says otherwise. Bad input raises `InputError`. Notes on what was assumed or skipped go to the `forecasting` logger.
docs/python.md is the guide.

Shared parameters:
    sources: Tracks and guidance to read: a file, a folder, a frame laid out like a plain table, or a list of these.
        Without any, the storms come from the desk, which is the office's own store, or from the bundled archive.
    storm: A storm's id, ATCF id or name. A season may follow the name, as in "Ana 2021". The desk is searched before
        the archive. Without it, every storm in `sources` is meant, or else every storm on the desk.
    at: Start from the latest fix by this time, such as "2016-02-18T06:00Z". The default is the latest of all.
    every_fix: Start from every fix, in place of one time.
    method: "cmtl", "consensus", "hlnet", "evolearn", "enn", "cliper" or "persistence". The default is the consensus
        where there is guidance, and otherwise "cmtl", the cascade.
    model: A model from `train` or `load_model`, or its file, in place of the shipped one.
    final: The sources are reanalysed best tracks, not real-time estimates.
    agency: Whose fixes to use, such as "JTWC" or "FMS". The default is the storm's working track.
    options: A `ReadOptions`, which answers what a file leaves open. docs/formats.md explains each question.
    without: Aids whose models are to be left out of the guidance, such as ["HWRF"].
    shear_kt: A deep-layer shear to try, in knots, in place of the present one. It is not saved.
    later_shear_kt: A shear to try, in knots, that is reached in a day and then stays.
    units: An `ExportUnits`, for results in other units. A column whose name ends in `_kt` is always 1-minute knots.
    author: Who is named in the desk's journal. The default is your login name.
    dry_run: Say what would change, and save nothing.
    accept_google_terms: Accept the terms of Google's Weather Lab, whose guidance is left out until that is done once.
    progress: A function that is called with the task under way, how much is done, and the total (None if unknown).

Example:
    The examples of all the functions begin from here, with a made-up storm on an empty desk. To try them without
    changing your own desk, first set the environment variable CYCLOCAST_HOME to a new folder.

    >>> import pandas as pd
    >>> import forecasting
    >>> fixes = pd.DataFrame(
    ...     {
    ...         "storm": "Tessa",
    ...         "time": pd.date_range("2027-01-24", periods=5, freq="6h"),
    ...         "lat": [-13.0, -13.5, -14.0, -14.5, -15.0],
    ...         "lon": [172.0, 171.6, 171.2, 170.8, 170.4],
    ...         "wind_kt": [35, 40, 50, 55, 65],
    ...     }
    ... )
    >>> forecasting.import_files(fixes).storms
    ('Tessa',)

    An `InputError` names in its `option` the field of `ReadOptions` that may settle it.

    >>> unclear = pd.DataFrame({"time": ["02/03/2027 06:00"], "wind_kt": [45]})
    >>> try:
    ...     forecasting.read_tracks(unclear)
    ... except forecasting.InputError as error:
    ...     print(error.option, error.choices)
    date_order ('dmy', 'mdy')
    >>> forecasting.read_tracks(unclear, options=forecasting.ReadOptions(date_order="dmy"))["time"].item()
    Timestamp('2027-03-02 06:00:00+0000', tz='UTC')
"""

import lazy_loader

# __init__.pyi lists the public names. Each is loaded on first use, so that one module does not import them all.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
