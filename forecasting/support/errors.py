"""The one exception that a user can put right."""


class InputError(ValueError):
    """A file, an option or a stored item cannot be used.

    `problem` gives the cause and the remedy. Where a field of `ReadOptions` may settle it, `option` names that
    field and `choices` its values, so that the command and the dashboard can each offer it in their own way.
    """

    def __init__(self, problem: str, option: str = "", choices: tuple[str, ...] = ()) -> None:
        super().__init__(problem)
        self.problem, self.option, self.choices = problem, option, choices

    def __str__(self) -> str:
        if not self.option:
            return self.problem
        values = "|".join(self.choices) or "True"
        return f"{self.problem} Settle it with ReadOptions({self.option}={values})."


class AmbiguousError(InputError):
    """Input that could mean two things. It always has an `option`."""
