"""The cascade's subtasks as Compare shows them: by fixes, then with shear, then with guidance."""

from dataclasses import dataclass

import numpy as np

from forecasting import methods
from forecasting.api.browsing import Recipe
from forecasting.forecasts.starts import Starts
from forecasting.predictors.inputs import SUBTASKS
from forecasting.support.wording import count

from ..colours import METHOD_COLOURS, SHEAR_COLOUR, SUBTASK_COLOURS


@dataclass(frozen=True)
class Stage:
    label: str
    colour: str
    recipe: Recipe
    """Where its own evidence is lacking, this gives the forecast of the stage before."""

    def is_active(self, starts: Starts) -> np.ndarray:
        """At which starts it has evidence of its own."""
        if self is GUIDANCE:
            return starts.is_guided
        return starts.shear.known if self is SHEAR else starts.windows.subtask >= self.recipe.subtask


BY_FIXES = [
    Stage(count(each, "fix"), SUBTASK_COLOURS[each], Recipe(methods.DEFAULT, each, use_shear=False))
    for each in SUBTASKS
]
SHEAR = Stage("With shear", SHEAR_COLOUR, Recipe(methods.DEFAULT))
GUIDANCE = Stage("With guidance", METHOD_COLOURS[methods.CONSENSUS], Recipe())
STAGES = (*BY_FIXES, SHEAR, GUIDANCE)


def active(starts: Starts) -> list[Stage]:
    """The stages that have evidence at any of these starts."""
    return [stage for stage in STAGES if stage.is_active(starts).any()]
