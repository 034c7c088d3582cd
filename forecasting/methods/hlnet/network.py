"""The hierarchical learning network (section 3 and Figure 2 of the paper)."""

from dataclasses import dataclass, field
from typing import Any

from forecasting.methods.array_backend import backend_of
from forecasting.methods.layers import LSTM, STATIC, Convolution, Dense, silu


@dataclass(frozen=True)
class Design:
    windows: tuple[int, ...]
    """Each level's moving-average length (the paper's sigma), falling to 1."""
    horizon: int
    units: int
    kernel: int
    stride: int = 1
    layers: int = 1
    """LSTM layers in each level."""
    channels: int = 1
    """Series in the input. The first is the one to forecast."""
    context: int = 0
    """Predictors without a history, which go straight to each feed-forward layer."""
    hidden: tuple[int, ...] = ()
    """Hidden layers of each feed-forward layer."""

    def outline(self) -> "HLNet":
        return HLNet(tuple(self._level(index) for index in range(len(self.windows))))

    def _level(self, index: int) -> "Level":
        known = (index + 1) * self.units + self.context
        return Level(
            self.windows[index],
            Convolution.outline(self.channels, self.units, self.kernel, self.stride),
            (LSTM.outline(self.units),) * self.layers,
            Dense.outline((known, *self.hidden, self.horizon), silu),
        )


def moving_average(values: Any, window: int) -> Any:
    """Means of `window` consecutive rows, so `window - 1` fewer rows than before."""
    count = len(values) - window + 1
    return backend_of(values).np.stack([values[start : start + count] for start in range(window)]).mean(axis=0)


@dataclass(frozen=True)
class Level:
    """One of the paper's groups: SmoothLayer, Embedding, LSTM and FeedForward."""

    window: int = field(metadata=STATIC)
    embedding: Convolution
    cells: tuple[LSTM, ...]
    feed_forward: Dense

    def encode(self, history: Any) -> Any:
        sequence = self.embedding(moving_average(history, self.window))
        for cell in self.cells:
            sequence = cell(sequence)
        return sequence[-1]

    def target(self, history: Any, future: Any) -> Any:
        """One case's future, smoothed as this level's input is, so its first steps average in the latest values."""
        series = backend_of(future).np.concatenate([history[:, 0], future])
        return moving_average(series, self.window)[-len(future) :]


@dataclass(frozen=True)
class HLNet:
    levels: tuple[Level, ...]

    def __call__(self, history: Any, context: Any) -> Any:
        """(level, ..., horizon) forecasts from a (time, ..., channel) history, oldest first. The last is unsmoothed."""
        forecasts = []
        for level in self.levels:
            state = level.encode(history)
            backend = backend_of(state)
            context = backend.np.concatenate([context, state], axis=-1)
            forecasts.append(level.feed_forward(context))
            # The dashed arrows of Figure 2: later levels read this state but cannot change it.
            context = backend.stop_gradient(context)
        return backend.np.stack(forecasts)

    def forecast(self, history: Any, context: Any) -> Any:
        """(level, case, horizon) forecasts from (case, time, channel) histories."""
        return self(history.swapaxes(0, 1), context)
