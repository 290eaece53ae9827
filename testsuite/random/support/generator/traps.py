"""Code that looks parallel and may not be.  Only analysis may judge it, so no promise encloses it.
SPDX-License-Identifier: GPL-3.0-or-later"""
from dataclasses import replace

from .ctype import BOOL, F32, I8, I16, I32, I64, U8, U16, U32, U64, at_most, whole
from .expressions import arithmetic, condition, leaf, value
from .model import Layout, Scope, Statement, Variable
from .places import Access, Place, must_reach, new_array, new_scalar
from .statements import assignment
from .updates import store

# S is the scalar, X and Y are small numbers of other types, and C is a condition.
NEAR_REDUCTIONS = [
    "S += X;", "S -= X;", "S = X - S;", "S ^= X;", "S &= X;", "S |= X;", "S += X; S ^= Y;",
    "S += X; S -= Y;", "S = (u8)(S + X);", "S = (i16)(S + X);", "S = (u32)S * 3 + X;",
    "S = (u64)S * (X | 1);", "S = S / 2 + X;", "S = C ? S + X : Y;", "S = C ? S + X : S;",
    "S = C ? S + X : S - Y;", "if C S += X; else S = Y;", "if C S = X;", "S = !S;", "S = ~S;",
    "S += S > X;", "if (X > S) S = X;", "if (X < S) S = X;", "if (X > S) S = Y;",
    "if ((u32)X > S) S = X;", "S = S > X ? X : S;", "if (X > S) S = X; if (Y < S) S = Y;",
    "if (X > S) S = X; S += C;", "S = S && X;", "S = S || X == Y;", "S = S != (X > 0);",
    "if (!S) S = X;", "if (S < 100) S += X & 3;"]


def near_reduction(scope: Scope) -> list[Statement]:
    dice, scope = scope.dice, replace(scope, frames=())
    total = new_scalar(scope, "=") if dice.chance(75) else new_array(scope, "=", [])
    total.element, total.reserved = dice.choice([BOOL, I8, U8, I16, U16, U32, U64, I32, I64]), True
    place = must_reach(replace(scope, counters=()), total, Access.WRITE)
    x, y = (at_most(whole(value(scope, 1)), 300) for _ in range(2))
    parts = {"S": place.text, "X": x.text, "Y": y.text, "C": condition(scope)}
    form = dice.choice(NEAR_REDUCTIONS)
    if total.element in (I8, I16, I32) and dice.chance(8):
        form = f"S = (i32)(S + ({F32.name})X / 4);"
    made: list[Statement] = ["".join(parts.get(letter, letter) for letter in form)]
    if dice.chance(15):
        made += assignment(scope, place.value)
    return made


def _stepped(scope: Scope, array: Variable) -> tuple[str, list[str]]:
    """An element that a second counter or a pointer picks, and the statements that step it."""
    assert scope.region
    dice, name = scope.dice, scope.program.fresh("k")
    falls = dice.chance(25)
    first = f"{array.count} - 1" if falls else str(dice.randrange(2))
    step = f"{name}{'--' if falls else '++'};"
    steps = [f"if {condition(scope)} {step}" if dice.chance(20) else step]
    if dice.chance(40):
        scope.region.prelude.append(f"{array.element.name} *{name} = {array.name} + {first};")
        return f"(*{name})", steps
    type_ = dice.choice([I32, I32, I64, U32] + [U16, U8] * (not falls))
    scope.region.prelude.append(f"{type_.name} {name} = {first};")
    return f"{array.name}[{name}]", steps


def _flattened(scope: Scope, array: Variable) -> str:
    """Rows that may touch, overlap or coincide."""
    dice = scope.dice
    i, j = scope.counters[-2:]
    n, m = i.size.text, j.size.text
    if dice.chance(15):
        i, j, n, m = j, i, m, n
    stride = dice.choice([m, m, m, f"({m} + 1)", f"({m} + 1)", f"({m} - 1)", f"({m} / 2)",
                          "1", "0"])
    row = dice.choice([i.name] * 5 + [f"({i.name} + 1)", f"({n} - 1 - {i.name})",
                                      f"({i.name} / 2)"])
    column = dice.choice([j.name] * 5 + [f"{j.name} + 1", f"{m} - {j.name}", f"{j.name} / 2"])
    return f"{array.name}[{row} * {stride} + {column}]"


def raw_subscripts(scope: Scope) -> list[Statement]:
    """For the body of two loops.  The arrays have a spare row and two spare columns."""
    dice, scope = scope.dice, replace(scope, frames=())
    type_ = dice.choice(scope.program.types)
    arrays = [new_array(scope, "=", [each.size for each in scope.counters], type_, Layout.FLAT)
              for _ in range(dice.choice([1, 1, 2]))]
    for array in arrays:
        array.dimensions = tuple(replace(each, padding=2) for each in array.dimensions)
        must_reach(replace(scope, counters=()), array, Access.WRITE)
    steps: list[str] = []
    known: list[str] = []

    def place() -> Place:
        array = dice.choice(arrays)
        if known and dice.chance(35):
            text = dice.choice(known)
        elif dice.chance(30):
            text, more = _stepped(scope, array)
            steps.extend(more)
            array.affine = False
        else:
            text = _flattened(scope, array)
        known.append(text)
        return Place(array, text, text, type_, False)

    return [*(store(place(), arithmetic(place().value if dice.chance(70) else leaf(scope), "+",
                                        leaf(scope))) for _ in range(dice.choice([1, 1, 2]))),
            *steps]
