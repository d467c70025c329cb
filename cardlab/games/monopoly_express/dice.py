"""The dice file: every face and value that the rest of the game follows from."""

import re
from decimal import Decimal
from functools import cache, partial
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, model_validator

from cardlab._input.labels import choice, tidy
from cardlab._input.names import Name, names
from cardlab._input.numbers import whole
from cardlab.files import refuse_near_misses
from cardlab.games.house_rules import renamed

MOST_DICE = 12  # a roll of n dice can be placed in 2**n ways or more


def word(name: Any) -> Any:
    """A face or group as the file spells it.

    >>> word(" Light Blue"), word("get-out-of-jail")
    ('light_blue', 'get_out_of_jail')
    """
    return re.sub(r"[\s_-]+", "_", tidy(name)) if isinstance(name, str) else name


def spoken(name: str) -> str:
    """A face or group as people say it."""
    return name.replace("_", " ")


@cache
def face_names(*groups: str) -> dict[str, Name]:
    """The faces and groups as a policy is handed them, each equal to any spelling of itself."""
    return names({face: face for face in (*groups, "chance", "blank")}, "a face of these dice")


def _number(value: Any) -> Any:
    if isinstance(value, bool) or (isinstance(value, str) and re.search("[.,]", tidy(value))):
        raise ValueError("write a whole number with no separators, such as 1500")
    if isinstance(value, Decimal):
        return float(value)  # making an int of 1e999999999 would take hours
    return tidy(value) if isinstance(value, str) else value


Number, Word = BeforeValidator(_number), BeforeValidator(word)
Six = Field(min_length=6, max_length=6)
Chips = Annotated[int, Field(ge=0, le=10**6), Number]
JailDie = Annotated[tuple[Annotated[Literal["police", "go", "blank"], Word], ...], Six]
HouseFace = Annotated[Literal["house", "broken_house", "hotel", "get_out_of_jail", "blank"], Word]


class _Section(BaseModel, frozen=True):
    @model_validator(mode="before")
    @classmethod
    def _spelt_right(cls, content: Any) -> Any:
        if isinstance(content, dict):
            content = renamed(content, word)
            refuse_near_misses(content, cls.model_fields)
        return content


class PropertyGroup(_Section, frozen=True):
    """Its `size` in dice, the chips `per_die` and when `complete`, and if it is a `colour`."""

    size: Annotated[int, Field(ge=1, le=10), Number]
    per_die: Chips
    complete: Chips
    colour: bool


def _in_board_order(groups: dict[str, PropertyGroup]) -> dict[str, PropertyGroup]:
    """Colours first, the cheapest first, so that nothing depends on the order in a file."""
    names = sorted(groups, key=lambda name: (not groups[name].colour, groups[name].complete, name))
    return {name: groups[name] for name in names}


Groups = Annotated[
    dict[str, PropertyGroup],
    Field(max_length=15),
    BeforeValidator(partial(renamed, read=word)),
    AfterValidator(_in_board_order),
]


class Dice(_Section, frozen=True):
    """The entries of a dice file, checked."""

    target: Annotated[Chips, Field(ge=1)]
    go: Chips
    house: Chips
    hotel: Chips
    max_houses: Annotated[int, Field(ge=1, le=8), Number]
    groups: Groups
    property_dice: tuple[Annotated[tuple[Annotated[str, Word], ...], Six], ...]
    jail_dice: Annotated[tuple[JailDie, ...], Field(min_length=3, max_length=3)]
    house_die: Annotated[tuple[HouseFace, ...], Six]

    @model_validator(mode="after")
    def _faces_known(self) -> Self:
        whole("the number of property dice", len(self.property_dice), 1, MOST_DICE)
        if not self.groups or {"chance", "blank"} & set(self.groups):
            raise ValueError("groups needs at least one group, and none named 'chance' or 'blank'")
        for number, die in enumerate(self.property_dice, 1):
            for face in die:
                choice(f"a face of property die {number}", face, [*self.groups, "chance", "blank"])
        return self

    def __hash__(self) -> int:
        return hash((self.property_dice, self.jail_dice, self.house_die))

    @property
    def kinds(self) -> list[int]:
        """For each property die, the index of the first that has the same faces."""
        faces = [sorted(die) for die in self.property_dice]
        return [faces.index(die) for die in faces]

    @property
    def can_jail(self) -> bool:
        """Whether every jail die has a policeman."""
        return all("police" in die for die in self.jail_dice)

    def for_one_turn(self) -> "Dice":
        """A copy without the target, by which games share what is solved and kept.

        A game itself is no safe key for that, since its `groups` can be edited.
        """
        parts: dict[str, Any] = dict(self) | {"target": 1, "groups": _in_board_order(self.groups)}
        return Dice.model_construct(**parts)
