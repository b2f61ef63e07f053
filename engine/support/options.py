"""One declaration of a setting gives its validation, form field, flag and key in a file."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, ClassVar, Literal, Self, Union, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationError, ValidationInfo, field_validator

from .errors import InputError, unknown
from .number_formats import read_number

# Where Pydantic's own words are Python's, not a file's.
_WISHES = {
    "tuple_type": "should be a list",
    "dict_type": "should be a table",
    "model_type": "should be a table",
    "too_short": "should list at least {min_length}",
    "int_from_float": "should be a whole number",
    "int_parsing": "should be a whole number",
    "less_than_equal": "should be at most {le:,.16g}",
    "greater_than_equal": "should be at least {ge:,.16g}",
}


def option(default: Any, title: str, help: str, **limits: Any) -> Any:
    """Declare a setting. A default of None reads "auto", and the help says what that means."""
    return Field(default, title=title, description=help, **limits)


@dataclass(frozen=True)
class Option:
    name: str
    title: str
    help: str
    type: type
    choices: tuple[str, ...]
    default: Any
    low: float | None
    high: float | None


class Declared(BaseModel):
    """A frozen set of settings that checks itself."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)
    other_keys: ClassVar[tuple[str, ...]] = ()  # in the same table of a file, but read elsewhere

    @field_validator("*", mode="before")
    @classmethod
    def _as_typed(cls, value: Any, info: ValidationInfo) -> Any:
        declared = isinstance(value, bool | str) and cls.options().get(info.field_name or "")
        if not declared or declared.type not in (int, float):
            return value
        if isinstance(value, bool):
            raise InputError(f"should be a number, not {str(value).lower()}.")
        return declared.default if value.strip().lower() in ("", "auto") else read_number(value)

    @classmethod
    def parse(cls, data: Mapping[str, Any]) -> Self:
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            problems = error.errors()
            # A misspelt key also shows as a missing one; the misspelling is the cause.
            first = min(problems, key=lambda problem: problem["type"] != "extra_forbidden")
            raise cls._complaint(first) from None

    def but(self, **changes: Any) -> Self:
        """A checked copy with some settings changed."""
        return self.parse({name: getattr(self, name) for name in type(self).model_fields} | changes)

    @property
    def unused_options(self) -> tuple[str, ...]:
        """Those that make no difference as the others are set, and that a form leaves out."""
        return ()

    def written(self) -> dict[str, Any]:
        """The settings that a file needs: those that differ from their defaults."""
        return self.model_dump(exclude_defaults=True, exclude_none=True)

    @classmethod
    @cache
    def options(cls) -> dict[str, Option]:
        """The settings declared with `option`."""
        found = {}
        for name, field in cls.model_fields.items():
            if field.title and field.description:
                kind: Any = field.annotation
                if get_origin(kind) in (Union, UnionType):
                    kind = next(part for part in get_args(kind) if part is not NoneType)
                limits = field.metadata
                if get_origin(kind) is Annotated:
                    kind, limits = get_args(kind)[0], get_args(kind)[1].metadata
                choices = get_args(kind) if get_origin(kind) is Literal else ()
                low, high = (
                    next((getattr(m, n) for m in limits for n in ns if hasattr(m, n)), None)
                    for ns in (("ge", "gt"), ("le", "lt"))
                )
                kind = str if choices else kind
                facts = kind, choices, field.default, low, high
                found[name] = Option(name, field.title, field.description, *facts)
        return found

    @classmethod
    def _complaint(cls, problem: Any) -> InputError:
        path = [str(part) for part in problem["loc"]]
        if problem["type"] == "extra_forbidden":
            *path, key = path
            owner: type[Declared] = cls
            for part in path:
                if part in owner.model_fields:
                    owner = next(_declared_in(owner.model_fields[part].annotation), owner)
            text = str(unknown("key", key, [*owner.model_fields, *owner.other_keys]))
        elif problem["type"] == "value_error":
            text = str(problem["ctx"]["error"])
        elif problem["type"] == "missing":
            text = f"'{path.pop()}' is missing."
        else:
            wish = _WISHES.get(problem["type"], "").format_map(problem.get("ctx", {}))
            wish = wish or problem["msg"].removeprefix("Input ").split(", unable to")[0]
            text = f"{wish[0].lower()}{wish[1:]}, not {repr(problem['input'])[:40]}."
        return InputError(f"{'.'.join(path)}: {text}" if path else text)


def _declared_in(annotation: Any) -> Iterator[type[Declared]]:
    is_class = isinstance(annotation, type) and not get_args(annotation)
    if is_class and issubclass(annotation, Declared):
        yield annotation
    for part in get_args(annotation):
        yield from _declared_in(part)
