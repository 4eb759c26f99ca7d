"""Checking typed input against a model, and wording what is wrong for the person who typed it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Annotated, Any, TypeVar, get_args

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError
from pydantic_core import ErrorDetails

from replyproof.errors import InputError, unknown

MAX_REPORTED = 10

Where = Sequence[str | int]
ModelT = TypeVar("ModelT", bound=BaseModel)


class Model(BaseModel):
    """The base of all that people write: unknown keys are refused."""

    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=False, defer_build=True)


class Problem(ValueError):
    """Raised by a model's own checks, to point at a part of it."""

    def __init__(self, message: str, *where: str | int) -> None:
        super().__init__(message)
        self.where = where


def one_of(what: str, legal: Iterable[str]) -> Any:
    """Metadata for `Annotated[str, ...]`: the value must be one of `legal`."""
    choices = list(legal)

    def check(value: str) -> str:
        if value not in choices:
            raise ValueError(unknown(what, value, choices))
        return value

    return get_args(Annotated[str, AfterValidator(check), Field(json_schema_extra={"enum": [*choices]})])[1:]


def validate(model: type[ModelT], data: Any, locate: Callable[[Where], str]) -> ModelT:
    """`locate` turns a path into the data into `file:line`."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        # A misspelt key also shows up as a missing one, which would only distract.
        details = error.errors(include_url=False)
        misspelt = {detail["loc"][:-1] for detail in details if detail["type"] == "extra_forbidden"}
        details = [d for d in details if d["type"] != "missing" or d["loc"][:-1] not in misspelt]
        lines = (f"{locate(where)}: {text}" for where, text in (_describe(model, d) for d in details[:MAX_REPORTED]))
        raise InputError("\n".join(dict.fromkeys(lines))) from None


def _describe(model: type[BaseModel], detail: ErrorDetails) -> tuple[Where, str]:
    where, kind, given = detail["loc"], detail["type"], detail["input"]
    key = next((part for part in reversed(where) if isinstance(part, str)), "")
    prefix = f"{key}: " if key else ""
    if kind == "extra_forbidden":
        return where, unknown("key", key, _keys_at(model, where[:-1]))
    if kind == "missing":
        return where, f"{key!r} is missing"
    if kind == "value_error":
        cause = detail["ctx"]["error"]
        return (*where, *getattr(cause, "where", ())), str(cause)
    if kind == "literal_error":
        return where, prefix + unknown("value", str(given), detail["ctx"]["expected"].split("'")[1::2])
    if kind == "string_type" and isinstance(given, list):
        return where, f'{prefix}expected text, but YAML reads [...] as a list; put it in quotes, as in "[[tag]]"'
    if kind == "string_type" and isinstance(given, dict):
        return where, f"{prefix}expected text, but YAML reads this as a mapping; put it in quotes"
    if given is None:
        return where, f"{prefix}the value is empty"
    expected = {"model_type": "a mapping", "dict_type": "a mapping", "tuple_type": "a list", "list_type": "a list"}
    return where, prefix + (f"expected {expected[kind]}" if kind in expected else detail["msg"].lower())


def _keys_at(model: type[BaseModel], where: Where) -> list[str]:
    for part in where:
        field = next((f for name, f in model.model_fields.items() if (f.alias or name) == part), None)
        if field:
            model = next(_models_in(field.annotation), model)
    return [field.alias or name for name, field in model.model_fields.items()]


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)
