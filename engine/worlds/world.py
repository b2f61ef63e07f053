"""What every kind of world answers for itself. Nothing outside its folder asks which kind it is."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, NamedTuple, Self

import numpy as np
from pydantic import Field

from ..mdp import MAX_REWARD, MDP, Array
from ..support import Declared, InputError, number, option, place, unknown
from .changes import Changes
from .episode_text import Step, is_number, read_episodes
from .policy_tables import policy_rows, read_policy_table, rows_in, write_policy_table
from .state_labels import same_names

if TYPE_CHECKING:
    from .model import Model

USUAL_KIND = "grid"  # of a file that names none
MOST_PRINTED = 1_000  # states
Reward = Annotated[float, Field(ge=-MAX_REWARD, le=MAX_REWARD)]
Printed = Iterator[str | list[list[str]]]  # lines and tables


def undiscounted() -> Any:
    """The option γ, for a world that is known with 1."""
    return option(1.0, "Discount γ", "What a reward a step later is worth now.", ge=0, le=1)


class Sheet(NamedTuple):
    """Where some states lie: in a plane with two axes, on a line with one, or else nowhere."""

    states: Array  # rows × columns; -1 where there is none
    axes: tuple[str, ...] = ()
    rows: Sequence[Any] = ()  # their labels
    columns: Sequence[Any] = ()
    title: str = ""
    smooth: bool = True  # whether neighbours are alike, so that a surface makes sense


class World(Declared):
    """A frozen description. A state's *key* is a number that it keeps when the rules change."""

    other_keys = ("format", "run", "beside", "pins", "plots")
    usual_run: ClassVar[dict[str, Any]] = {"algorithm": "value-iteration"}  # what it opens with
    short_episodes: ClassVar[bool] = False  # a few steps at most, and no state twice
    keeps_estimates: ClassVar[bool] = False  # when it is edited
    stable_keys: ClassVar[bool] = False  # whether a state keeps its key when others come and go
    main_options: ClassVar[tuple[str, ...]] = ("gamma",)  # which the form keeps in sight
    state_noun: ClassVar[str] = ""  # to put before a label that says little alone
    shapes: ClassVar[tuple[str, ...]] = ()  # in which it can be generated at any size
    named_policies: ClassVar[tuple[str, ...]] = ()
    # Layers of its own, by name: a title, and their numbers from the keys and the values.
    layers: ClassVar[dict[str, tuple[str, Callable[[Array, Array], Array]]]] = {}

    kind: str
    title: str = ""
    gamma: float = option(0.9, "Discount γ", "What a reward a step later is worth now.", ge=0, le=1)
    changes: Changes = ()
    given: str = ""  # episodes, which a learner plays instead of its own

    @property
    def actions(self) -> tuple[str, ...]:
        raise NotImplementedError

    @property
    def task(self) -> str:
        """What the agent is to do, in a sentence or two that follow the rules."""
        return "Choose actions so as to collect as much reward as possible."

    @property
    def schedule(self) -> str:
        """When it changes, in a sentence; or nothing."""
        if len(self.changes) > 2:
            return f"It changes {len(self.changes)} times."
        steps = " and ".join(f"{change['after']:,}" for change in self.changes)
        return steps and f"It changes after {steps} steps."

    def compile(self) -> tuple[MDP, Array]:
        """The MDP; and the keys of its states, rising, followed by those of the terminal ones."""
        raise NotImplementedError

    def phases(self) -> list[Self]:
        """As it is at first, and after each of its changes."""
        phases = [self]
        for n, change in enumerate(self.changes, 1):
            with place(f"changes: number {n}"):
                keys = {key: value for key, value in change.items() if key != "after"}
                phases.append(phases[-1].changed(keys | {"changes": ()}))
                if phases[-1].actions != self.actions:
                    raise InputError("the actions must stay the same.")
        return phases

    def changed(self, keys: dict[str, Any]) -> Self:
        return self.but(**keys)

    def read_given(self, model: "Model") -> list[list[Step]]:
        """Its given episodes. Its own names settle what is an action, and what a state."""
        return read_episodes(
            self.given,
            lambda word: word in self.actions or not is_number(word),
            lambda word: word in map(self.label, model.all_keys.tolist()),
        )

    def redrawn(self, offset: int) -> Self:
        """Another draw, if it is drawn at random."""
        raise InputError("redraw: nothing in this world is drawn at random.")

    def drawn_payoffs(self, offsets: range) -> Array | None:
        """If it has one state, whose actions pay and end, what they pay in each of those draws."""
        return None

    @property
    def notes(self) -> list[str]:
        """What every result on it should say."""
        return []

    @property
    def is_unfinished(self) -> bool:
        try:
            self.verify()
        except InputError:
            return True
        return False

    def verify(self) -> None:
        """Complain if it is unfinished, as only a world in the editor may be."""

    def label(self, key: int) -> str:
        raise NotImplementedError

    def brief(self, label: str) -> str:
        """A next state's name, where the state before it is known."""
        return label

    def sheets(self, keys: Array) -> list[Sheet]:
        raise NotImplementedError

    def state_named(self, model: "Model", label: str) -> int:
        """The state that a user means."""
        for name in label, " ".join(label.lower().split()):
            if name in model.states_by_name:
                return model.states_by_name[name]
        raise unknown("state", label, model.labels)

    def same_states(self, model: "Model", before: "Model") -> Array:
        """For each state, the one that it was before an edit, or -1."""
        return np.array(same_names(model.labels, before.labels))

    def place_named(self, model: "Model", label: str) -> int:
        """The same for a label in a table, or -1 for a place where the agent never decides."""
        ends = map(self.label, model.terminal_keys.tolist())
        return -1 if label in ends else self.state_named(model, label)

    def observations(self, model: "Model") -> tuple[Array, int]:
        """Gymnasium's number for each state, terminal ones too, and how many numbers there are."""
        return np.arange(n := model.n_states + model.mdp.n_terminal), n

    @property
    def table_shape(self) -> tuple[int, int] | None:
        """The rows and columns in which people write its observations, if not as a list."""
        return None

    def policy_named(self, model: "Model", name: str) -> Array | None:
        """An action for each state, if the name is like those in `named_policies`."""
        return None

    def read_policy(self, model: "Model", text: str) -> tuple[Array, list[str]]:
        """A mask over states and actions, and notes on what the text leaves out."""
        return read_policy_table(model, policy_rows(rows_in(text)))

    def write_policy(self, model: "Model", actions: Array) -> str:
        return write_policy_table(model, actions)

    def remarks_on(self, model: "Model", policy: Array) -> list[str]:
        return []

    def printed(self, model: "Model", values: Array, policies: dict[str, Array]) -> Printed:
        """For the command line. The policies are masks over states and actions, by title."""
        if model.n_states > MOST_PRINTED:
            yield "There are too many states to print; use --json or --out.\n"
            return
        columns = [model.labels, map(number, values), *map(model.action_names, policies.values())]
        yield [["State", "Value", *policies], *map(list, zip(*columns, strict=True))]

    def usual_mistakes(self) -> Iterator[tuple[str, dict[str, Any]]]:
        """Ways to get the rules wrong, each with the changes that would make it right."""
        return iter(())

    @property
    def drawing(self) -> tuple[Any, ...]:
        """What a user has made by hand and would not want to lose, the map first."""
        return ()

    @property
    def places(self) -> Mapping[str, tuple[float, float]]:
        """Where states lie in its graph, if that is not left to the layout."""
        return {}

    def without_looks(self) -> Self:
        """Without what makes no difference to a run."""
        return self

    @property
    def format(self) -> int:
        """The oldest format of a file that can hold it."""
        return 4 if self.changes or self.given else 3

    @property
    def pace(self) -> float:
        """The steps a second at which a learner is worth watching."""
        return 500

    @property
    def is_large(self) -> bool:
        """Whether compiling takes too long to follow every stroke of an edit."""
        return False

    def with_rule(self, name: str, value: Any) -> Self:
        """One option changed in the form, along with any that would no longer fit."""
        return self.but(**{name: value})

    def sweepable(self) -> list[str]:
        """What an experiment may vary."""
        return [*self.options(), *["size"] * bool(self.shapes)]

    def swept(self, name: str, value: float, shape: str, seed: int = 0) -> Self:
        return self.but(**{name: value})

    def written(self) -> dict[str, Any]:
        return ({} if self.kind == USUAL_KIND else {"kind": self.kind}) | super().written()
