"""The adaptive learning interval (Algorithm 1 of the paper)."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Interval:
    """Training cases from the front of the known data, and steering cases from the back.

    The paper calls the latter test data. They steer the search, so they cannot also judge it.
    """

    train: slice
    steer: slice

    @property
    def size(self) -> int:
        return self.train.stop - self.train.start


@dataclass(frozen=True)
class Schedule:
    first: int
    """P0 and Q0."""
    step: int
    """Delta."""
    most: int
    """Pmax."""
    tolerance: float = 1.0
    """The small delta of equation 9."""

    def start(self, known: int) -> Interval:
        return Interval(slice(0, self.first), slice(known - self.first, known))

    def adapt(self, interval: Interval, train_error: float, steer_error: float) -> Interval:
        """Step 4: more training cases if the best network overfits, and otherwise more steering cases."""
        train, steer = interval.train, interval.steer
        if steer_error <= (1 + self.tolerance) * train_error:
            return replace(interval, steer=slice(max(steer.start - self.step, train.stop), steer.stop))
        end = min(train.stop + self.step, steer.stop - self.first)
        return Interval(slice(max(train.start, end - self.most), end), slice(max(steer.start, end), steer.stop))
