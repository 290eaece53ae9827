"""C's types, and expressions that know how large they can be.
SPDX-License-Identifier: GPL-3.0-or-later"""
import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Number:
    name: str  # harness.h defines it
    digits: int  # it holds every whole number up to 2 ** digits - 1
    signed: bool = True
    floating: bool = False

    @property
    def limit(self) -> int:
        return int(2 ** self.digits - 1)

    @property
    def widest(self) -> float:
        """The bound of a value of which only the type is known."""
        return math.inf if self.floating else self.limit + self.signed


BOOL = Number("bool", 1, signed=False)
I8, I16, I32, I64, I128 = (Number(f"i{bits}", bits - 1) for bits in (8, 16, 32, 64, 128))
U8, U16, U32, U64, U128 = (Number(f"u{bits}", bits, False) for bits in (8, 16, 32, 64, 128))
F32, F64, F80 = (Number(f"f{bits}", digits, floating=True)
                 for bits, digits in ((32, 24), (64, 53), (80, 64)))
UNSIGNED = {I32: U32, I64: U64, I128: U128}
COMMON = [BOOL, I8, U8, I16, U16, I32, I32, I32, U32, U32, I64, U64, F32, F32, F32, F64, F64, F64]
HOST_ONLY = [I128, U128, F80]


@dataclass(frozen=True)
class Record:
    name: str
    members: tuple[tuple[str, Number], ...]  # how to spell it, given the record; and its type


RECORDS = [
    Record("point", (("{}.x", F32), ("{}.y", F32), ("{}.z", F32))),
    Record("mixed", (("{}.weight", F64), ("{}.id", I32), ("{}.pair[1]", I16), ("{}.tag", U8),
                     ("{}.low", U8), ("{}.high", I16))),
    Record("packed", (("{}.tag", U8), ("{}.id", U32), ("{}.weight", F64))),
    Record("c64", (("__real__ {}", F64), ("__imag__ {}", F64))),
]


@dataclass(frozen=True)
class Value:
    text: str
    type: Number
    bound: float  # on its magnitude.  A finite bound also says that it is a whole number

    def __str__(self) -> str:
        return self.text

    @property
    def exact(self) -> bool:
        return self.bound < math.inf


def result(text: str, type_: Number, bound: float = math.inf) -> Value:
    return Value(f"({text})", type_, bound if bound <= type_.limit else type_.widest)


def whole(value: Value) -> Value:
    """An integer made from VALUE.  A floating value out of range has no defined conversion."""
    if not value.type.floating:
        return value
    if value.bound <= I64.limit:
        return result(f"(i64){value}", I64, value.bound)
    return result(f"({value} > 3) + ({value} < -1) * 2", I32, 3)


def convert(value: Value, type_: Number) -> Value:
    if value.type == type_:
        return value
    if not type_.floating:
        value = whole(value)
    wraps = value.type.signed and not type_.signed
    return result(f"({type_.name}){value}", type_, math.inf if wraps else value.bound)


def at_most(value: Value, limit: int) -> Value:
    """A whole number of magnitude LIMIT or less, made from VALUE."""
    if value.bound <= limit:
        return value
    limit = min(limit, 96)
    return result(f"(int)({whole(value)} % {limit + 1})", I32, limit)
