"""A lesson without steps: a page of plain text, experiments, checks and things to try."""

import re
from string import Template
from typing import Annotated, Literal

from pydantic import AfterValidator

from ..support import Declared
from .experiment import Experiment, one_to
from .lesson_checks import Claim
from .lesson_steps import CLOSING, Step


def _unwrapped(text: str) -> str:
    """A file may break its lines anywhere; only a blank line ends a paragraph."""
    return "\n\n".join(" ".join(part.split()) for part in re.split(r"\n\s*\n", text.strip()))


Prose = Annotated[str, AfterValidator(_unwrapped)]


class PlainClaim(Claim):
    template = Template  # $name

    says: Prose


class PlainLesson(Declared):
    kind: Literal["lesson"]
    title: str
    question: Prose
    text: Prose
    try_next: tuple[Prose, ...] = ()
    opens_on: Literal["pictures", "plot"] = "pictures"
    experiments: Annotated[tuple[Experiment, ...], one_to(3)]
    checks: Annotated[tuple[PlainClaim, ...], one_to(50)]

    def steps(self) -> list[Step]:
        """The text speaks of all the experiments, so it stays beside each."""
        steps = []
        for number, experiment in enumerate(self.experiments, 1):
            title = experiment.title or f"Experiment {number}"
            steps.append(
                Step(title=title, text=self.text, experiment=number, opens_on=self.opens_on)
            )
        ideas = [Step(title="Something to try", text=idea, try_it=True) for idea in self.try_next]
        return [*steps, CLOSING, *ideas]
