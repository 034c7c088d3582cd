"""A model file: one trained method, the baselines fitted to the same seasons, and any modules of its own.

It is an `.npz` of plain arrays, and JSON under `metadata`. A method's are named method/variant/member/part/name, and
a module's module/part/term. The metadata names the predictors that the arrays go with, and gives every array's shape.
"""

import io
import json
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from forecasting import methods
from forecasting.corrections.form import HIDDEN, KNOTS_H, UNITS, Module
from forecasting.methods.leaving_out import MEMBERS
from forecasting.model_files.ensemble import Ensemble, Member
from forecasting.reading import files
from forecasting.support.atomic import write_whole
from forecasting.support.errors import InputError
from forecasting.support.resources import DATA

FORMAT_VERSION = 2
TYPICAL_WINDS_KT = np.arange(15, 156, 10)


def variant(located: bool) -> str:
    return "located" if located else "wind_only"


@dataclass(frozen=True)
class Metadata:
    method: str
    seasons: tuple[int, ...]
    basin: str
    seed: int
    effort: float
    data_sha256: str
    predictors: dict[str, list[str]]
    """For each variant, the names of its input columns in order."""
    modules: dict[str, list[int]] = field(default_factory=dict)
    """For each module that the file holds, the seasons or months that it learnt from."""
    format_version: int = FORMAT_VERSION


@contextmanager
def _intact(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, LookupError, TypeError, ValueError, RuntimeError):
        raise InputError(f"{name}: not a Cyclocast model, or a damaged one. Restore it, or train it again.") from None


def _check_module(coefficients: Mapping[str, np.ndarray]) -> None:
    for key, array in coefficients.items():
        columns = UNITS if key.startswith(HIDDEN) else len(KNOTS_H)
        if array.shape != (MEMBERS + 1, columns):
            raise ValueError(key)


@dataclass(frozen=True, eq=False)
class Model:
    metadata: Metadata
    arrays: Mapping[str, np.ndarray]
    name: str = "the model"
    shapes: Mapping[str, list[int]] = field(default_factory=dict)
    """As its file states them."""
    _unpacked: dict[str, Any] = field(default_factory=dict, repr=False)

    @property
    def methods(self) -> tuple[str, ...]:
        return self.metadata.method, *methods.BASELINES

    @property
    def label(self) -> str:
        """Enough to tell it from any other model."""
        made = self.metadata
        trained = f"{made.method}, seasons {made.seasons[0]}-{made.seasons[-1]}, basin {made.basin}"
        trained += f", seed {made.seed}, effort {made.effort:g}, data {made.data_sha256[:12]}"
        return f"{Path(self.name).name} ({trained})"

    def _weights(self, prefix: str) -> dict[str, np.ndarray]:
        with _intact(self.name):
            found = {key: self.arrays[key] for key in self.arrays if key.startswith(prefix)}
            for key, array in found.items():
                is_misshapen = key in self.shapes and self.shapes[key] != list(array.shape)
                if is_misshapen or not np.isfinite(array).all():
                    raise ValueError(key)
        return {key.removeprefix(prefix): array for key, array in found.items()}

    def _member(self, prefix: str) -> Member:
        return Member(self._weights(f"{prefix}/median/"), self._weights(f"{prefix}/spread/"))

    def ensemble(self, method: str, located: bool) -> Ensemble:
        """A method's members. A file's arrays are unpacked only now, which keeps start-up short."""
        if method not in self.methods:
            raise InputError(f"{self.name} holds {self.metadata.method}, not {method}. Train one for {method}.")
        key = f"{method}/{variant(located)}"
        if key not in self._unpacked:
            members = tuple(self._member(f"{key}/{number}") for number in range(MEMBERS))
            predictors = tuple(self.metadata.predictors[variant(located)])
            self._unpacked[key] = Ensemble(method, self.metadata.seasons, members, predictors, self.name)
        return self._unpacked[key]

    def module(self, name: str) -> Module | None:
        """The shear or the guidance module, if the file holds it."""
        if name in self.metadata.modules and name not in self._unpacked:
            coefficients = self._weights(f"{name}/")
            with _intact(self.name):
                _check_module(coefficients)
            self._unpacked[name] = Module(coefficients, tuple(self.metadata.modules[name]))
        return self._unpacked.get(name)

    def with_module(self, name: str, module: Module) -> "Model":
        """A copy that has this module, in place of any of that name."""
        others = {key: array for key, array in self._weights("").items() if not key.startswith(f"{name}/")}
        added = {f"{name}/{key}": array for key, array in module.coefficients.items()}
        metadata = replace(self.metadata, modules=self.metadata.modules | {name: list(module.periods)})
        return Model(metadata, others | added, self.name)

    def typical(self, located: bool) -> np.ndarray:
        """The mean of each of its predictors over storms near each of `TYPICAL_WINDS_KT`."""
        return self._weights("typical/")[variant(located)]

    def save(self, path: str | Path) -> None:
        """Write the model in the present format. A file at `path` is replaced in one step."""
        arrays = self._weights("")
        stated = {"format_version": FORMAT_VERSION, "shapes": {key: array.shape for key, array in arrays.items()}}
        buffer = io.BytesIO()
        np.savez(buffer, allow_pickle=False, metadata=json.dumps(asdict(self.metadata) | stated), **arrays)
        write_whole(Path(path), buffer.getvalue())


def _in_present_format(stored: dict[str, Any], name: str) -> dict[str, Any]:
    """A file's metadata, with what its own format left unsaid."""
    version = stored["format_version"]
    if version > FORMAT_VERSION:
        raise InputError(f"{name}: made by a newer Cyclocast (model format {version}). Upgrade Cyclocast.")
    if version == 1:  # It did not name its predictors, as there was only one set.
        return stored | {"predictors": json.loads((DATA / "models/format_1_predictors.json").read_text())}
    return stored


def _check_complete(metadata: Metadata, stated: Iterable[str], arrays: Mapping[str, np.ndarray]) -> None:
    """Format 1 does not state its arrays, so one of the last member's stands for them all."""
    last = f"{metadata.method}/{variant(True)}/{MEMBERS - 1}/spread/bias"
    if metadata.method not in methods.TRAINABLE or not {last, *stated} <= set(arrays):
        raise KeyError(last)


def load_model(path: str | Path) -> Model:
    """Open a model that `train` made, to give to any function's `model`.

    Parameters
    ----------
    path
        An `.npz` file of format 1 or 2. Nothing in it is run as code.

    Returns
    -------
    Model
        Its `metadata` gives the method, and the seasons and basin that it learnt from.

    Examples
    --------
    >>> load_model(DATA / "models/cmtl.npz").metadata.method
    'cmtl'
    """
    file = files.load(path)
    with _intact(file.name):
        arrays = np.lib.npyio.NpzFile(io.BytesIO(file.data), allow_pickle=False)
        stored = _in_present_format(json.loads(str(arrays["metadata"])), file.name)
        arrays.files.remove("metadata")
        shapes = stored.pop("shapes", {})
        stored["seasons"] = tuple(stored["seasons"])
        metadata = Metadata(**stored)
        _check_complete(metadata, shapes, arrays)
    return Model(metadata, arrays, file.name, shapes)


@cache
def shipped(method: str) -> Model:
    """The bundled model that holds a method. The default one serves the baselines."""
    name = method if method in methods.NETWORKS else methods.DEFAULT
    return load_model(DATA / "models" / f"{name}.npz")


def default_method(model: Model | None) -> str:
    """The method that answers from the fixes when none is named."""
    return model.metadata.method if model else methods.DEFAULT
