"""Expressions that cannot overflow, and that every device rounds alike.
SPDX-License-Identifier: GPL-3.0-or-later"""
import math
from typing import Callable

from .ctype import (BOOL, F32, F64, F80, I32, I64, U32, U64, UNSIGNED, Number, Value, convert,
                    result, whole)
from .model import Scope, Variable
from .places import Access, new_place, old_place

MATH_SUFFIX = {F32: "f", F64: "", F80: "l"}


def constant(scope: Scope) -> Value:
    number = scope.dice.choice([1, 2, 3, 5, 8, 13, 255])
    return Value(str(number), I32, number)


def leaf(scope: Scope) -> Value:
    dice = scope.dice
    if scope.counters and dice.chance(14):
        counter = dice.choice(scope.counters)
        return Value(counter.name, counter.type, max(counter.size.values))
    if dice.chance(8):
        return constant(scope)
    place = old_place(scope, Access.READ) if dice.chance(55) or not scope.region else None
    if not place and scope.region:
        place = new_place(scope, dice.choice(["", "", "="]), Access.READ)
    return place.value if place else constant(scope)


def _promoted(a: Value, b: Value) -> tuple[Value, Value, Number]:
    """Both in one type, in which C does arithmetic."""
    type_ = max((a.type, b.type, I32), key=lambda each: (each.floating, each.digits))
    a, b = (each if type_ == I32 else convert(each, type_) for each in (a, b))
    return a, b, type_


def arithmetic(a: Value, operator: str, b: Value) -> Value:
    a, b, type_ = _promoted(a, b)
    bound = a.bound * b.bound if operator == "*" else a.bound + b.bound
    if math.isnan(bound) or (operator == "-" and not type_.signed):
        bound = math.inf
    if type_ in UNSIGNED and bound > type_.limit:
        type_, bound = UNSIGNED[type_], math.inf
        a, b = convert(a, type_), convert(b, type_)
    return result(f"{a} {operator} {b}", type_, bound)


def _sum_or_product(scope: Scope, a: Value, b: Value) -> Value:
    return arithmetic(a, scope.dice.choice("++-**"), b)


def _bitwise(scope: Scope, a: Value, b: Value) -> Value:
    a, b, type_ = _promoted(whole(a), whole(b))
    return result(f"{a} {scope.dice.choice('&|^')} {b}", type_, 2 * max(a.bound, b.bound))


def _shift(scope: Scope, a: Value, b: Value) -> Value:
    type_ = scope.dice.choice([U32, U64, I32, I64])
    operator = "<<" if not type_.signed and scope.dice.chance(60) else ">>"
    return result(f"{convert(a, type_)} {operator} ({whole(b)} & 15)", type_)


def _quotient(scope: Scope, a: Value, b: Value) -> Value:
    a, b, type_ = _promoted(a, b if scope.dice.chance(50) else constant(scope))
    if type_.floating:
        return result(f"{a} / (fabs{MATH_SUFFIX[type_]}({b}) + 3)", type_)
    return result(f"{a} {scope.dice.choice('/%')} ({b} % 7 + 8)", type_, a.bound)


def _choice(scope: Scope, a: Value, b: Value) -> Value:
    a, b, type_ = _promoted(a, b)
    test = condition(scope) if scope.dice.chance(50) else f"{a} {scope.dice.choice('<>')} {b}"
    return result(f"{test} ? {a} : {b}", type_, max(a.bound, b.bound))


def _library_call(scope: Scope, a: Value, b: Value) -> Value:
    a, b, type_ = _promoted(a, b)
    if not type_.floating:
        return scope.dice.choice([result(f"__builtin_popcount({convert(a, U32)})", I32, 32),
                                  result(f"__builtin_clzl({convert(a, U64)} | 1)", I32, 64),
                                  result(f"__builtin_bswap32({convert(a, U32)})", U32),
                                  result(f"__builtin_ctz({convert(a, U32)} | 64)", I32, 32)])
    suffix = MATH_SUFFIX[type_]
    return scope.dice.choice([result(f"fabs{suffix}({a} - {b})", type_, a.bound + b.bound),
                              result(f"sqrt{suffix}(fabs{suffix}({a}))", type_),
                              result(f"floor{suffix}({a} / 3)", type_, a.bound),
                              result(f"{a} * ({type_.name})0.3", type_)])


def _cast(scope: Scope, a: Value, b: Value) -> Value:
    return convert(_sum_or_product(scope, a, b), scope.dice.choice(scope.program.types + [BOOL]))


def _own_call(scope: Scope, a: Value, b: Value) -> Value:
    """Calls a new function, which hands back a second result through a pointer."""
    if not scope.region:
        return a
    dice, program = scope.dice, scope.program
    inside = Scope(program, locals=(Variable("x", a.type, "="), Variable("y", b.type, "=")))
    type_, name = dice.choice(program.types), f"{program.fresh('f')}_{program.name}"
    first, second, third = (convert(value(inside, 1), type_) for _ in range(3))
    qualifier = dice.choice(["inline", "", "__attribute__((noinline))"])
    parameters = f"{a.type.name} x, {b.type.name} y"
    program.functions += [
        f"static {qualifier} void {name}_into({type_.name} *out, {parameters}) {{\n"
        f"  if ({condition(inside)})\n    return;\n  *out = {second};\n}}",
        f"static {type_.name} {name}({parameters}) {{\n  {type_.name} r = {first};\n"
        f"  {name}_into(&r, x, y);\n  return {condition(inside)} ? r : {third};\n}}"]
    return result(f"{name}({a}, {b})", type_)


Operation = Callable[[Scope, Value, Value], Value]
OPERATIONS: list[tuple[int, Operation]] = [
    (56, _sum_or_product), (8, _bitwise), (4, _shift), (7, _quotient), (9, _choice),
    (7, _library_call), (6, _cast), (3, _own_call)]


def combined(scope: Scope, a: Value, b: Value) -> Value:
    return scope.dice.weighted(*OPERATIONS)(scope, a, b)


def value(scope: Scope, depth: int = 2) -> Value:
    if not depth or scope.dice.chance(25):
        return leaf(scope)
    return combined(scope, value(scope, depth - 1), value(scope, scope.dice.randrange(depth)))


def condition(scope: Scope) -> str:
    dice = scope.dice
    if dice.chance(15):
        return f"({condition(scope)} {dice.choice(['&&', '||'])} {condition(scope)})"
    if scope.counters and dice.chance(35):
        counter = dice.choice(scope.counters)
        test = dice.choice(["> 0", "% 2", "== 3", f"+ 2 < {counter.size.text}"])
        return f"({counter.name} {test})"
    if dice.chance(40):
        return f"({whole(leaf(scope))} % 3 {dice.choice(['==', '!='])} 0)"
    return f"({leaf(scope)} {dice.choice(['<', '>', '<=', '>=', '!='])} {dice.randrange(1, 5)})"
