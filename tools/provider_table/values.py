"""What is known of a machine word: chiefly, what it says about the resource's attributes if it is zero or not."""

from enum import Enum, auto
from typing import NamedTuple

from .table import ALWAYS, NEVER, When, any_of


class Fact(NamedTuple):
    """What follows from one outcome of a comparison."""

    holds: When = ALWAYS
    denies: frozenset[str] = frozenset()
    # A call gave something other than zero. That is how errors look.
    may_be_error: bool = False


class Kind(Enum):
    OTHER = auto()
    NUMBER = auto()
    STATIC = auto()  # An address in the binary.
    POINTER = auto()  # An offset in the stack frame or in an allocation.
    BOXED = auto()  # Points to an attribute's value.
    CONTENT = auto()  # An attribute's value, or its length.
    KEY = auto()  # One of some attributes' names, or a pointer to it, in a loop over them.
    ARGUMENT = auto()  # What the function was called with.
    TEXT = auto()  # The handle of some interned strings.


class Value(NamedTuple):
    kind: Kind = Kind.OTHER
    number: int = 0
    base: int = 0
    text: tuple[str, ...] = ()
    nonzero: Fact = Fact()
    zero: Fact = Fact()


# A test besides the table's: the resource was there before this apply.
EXISTS = "exists"

STACK = 0  # The base of the stack frame. That of an allocation is the address of its call.
UNKNOWN = Value()
RESULT = Value(nonzero=Fact(may_be_error=True))


def number(value: int) -> Value:
    return Value(Kind.NUMBER, value, nonzero=Fact(ALWAYS if value else NEVER))


def answer(*tests: str) -> Value:
    """A word that is nonzero exactly when one of the tests holds."""
    return Value(nonzero=Fact(any_of(*tests)), zero=Fact(denies=frozenset(tests)))


def argument(register: str) -> Value:
    return answer(f"argument:{register}")._replace(kind=Kind.ARGUMENT)


def content(attribute: str) -> Value:
    return answer(f"set:{attribute}")._replace(kind=Kind.CONTENT, text=(attribute,))


def compare(condition: str, left: Value, right: Value) -> tuple[Fact, Fact]:
    """What follows if an x86 condition code holds after `cmp left, right`, and what if it does not."""
    opposites = {"ne": "e", "le": "g", "ge": "l", "be": "a", "ae": "b"}
    if condition in opposites:
        holds, fails = compare(opposites[condition], left, right)
        return fails, holds
    if condition in ("l", "b") or (condition == "e" and left.kind is Kind.NUMBER):
        left, right = right, left
    elif condition not in ("e", "g", "a"):
        return Fact(), Fact()
    # A constant may have been overwritten through a pointer, so no branch is ruled out for one.
    nonzero = Fact() if left.kind is Kind.NUMBER else left.nonzero
    against_zero = right.kind is Kind.NUMBER and right.number == 0
    if condition == "e":
        if against_zero:
            return left.zero, nonzero
        return (nonzero if right.kind is Kind.NUMBER else Fact()), Fact()
    # Counts and lengths are not negative, so the greater of two is not zero.
    if right.kind is Kind.NUMBER and right.number < 0:
        return Fact(), Fact()
    return nonzero._replace(may_be_error=False), (left.zero if against_zero else Fact())
