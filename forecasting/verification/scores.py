"""All the summaries of a set of cases."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from forecasting.predictors.inputs import LEADS_H, USUAL_LEADS_H, lead_index
from forecasting.support.errors import InputError
from forecasting.verification.cases import ScoredCases
from forecasting.verification.errors import errors
from forecasting.verification.events import events


@dataclass(frozen=True)
class Verification:
    errors: pd.DataFrame
    events: pd.DataFrame
    reliability: pd.DataFrame
    hindsight: bool = False
    """The forecasts were issued when their outcomes could already be seen."""
    guidance: pd.DataFrame = field(default_factory=pd.DataFrame)
    """Forecasters' own forecasts against the guidance that they had. Only issued forecasts have any."""

    def tables(self) -> dict[str, pd.DataFrame]:
        return {
            "errors": self.errors,
            "events": self.events,
            "reliability": self.reliability,
            "guidance": self.guidance,
        }


def summarise(cases: ScoredCases, leads_h: Sequence[int] = USUAL_LEADS_H) -> Verification:
    if not set(leads_h) <= set(LEADS_H):
        raise InputError("Leads are multiples of 6 hours, up to 120.")
    if np.isnan(cases.observed_kt[:, lead_index(leads_h)]).all():
        raise InputError("Nothing to verify yet: no forecast has a later fix within 120 h to be scored against.")
    return Verification(errors(cases, leads_h), *events(cases))
