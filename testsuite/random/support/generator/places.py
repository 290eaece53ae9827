"""Choosing variables and subscripts that stay in bounds and keep the open frames independent.
SPDX-License-Identifier: GPL-3.0-or-later"""
import math
from dataclasses import dataclass
from enum import Enum, auto
from typing import Sequence

from .ctype import BOOL, I32, RECORDS, U8, U32, Number, Record, Value
from .model import (LARGEST_INPUT, Counter, Dimension, Frame, Layout, Pin, Scope, Size, Use,
                    Variable)

LARGEST_STATIC = 60_000


class Access(Enum):
    READ = auto()
    WRITE = auto()
    UPDATE = auto()  # with the variable's operator


@dataclass(frozen=True)
class Place:
    variable: Variable
    element: str
    text: str  # the element, or one of its members
    type: Number
    moves: bool  # it is another place in each iteration of each loop around it

    @property
    def value(self) -> Value:
        bound = self.type.widest
        if self.variable.filling == "SMALL" and not self.variable.operator:
            bound = LARGEST_INPUT
        elif self.variable.operator == "+" and self.type.floating:
            bound = self.type.limit
        return Value(self.text, self.type, bound)


def _layout(scope: Scope, dimensions: Sequence[Dimension]) -> Layout:
    layout = scope.dice.choice(scope.program.layouts)
    unfit = {Layout.STATIC: math.prod(each.largest for each in dimensions) > LARGEST_STATIC,
             Layout.SHAPED: len(dimensions) < 2, Layout.ROWS: len(dimensions) != 2}
    return Layout.FLAT if unfit.get(layout) else layout


def new_array(scope: Scope, operator: str, sizes: Sequence[Size],
              element: Number | Record | None = None, layout: Layout | None = None) -> Variable:
    dice, program = scope.dice, scope.program
    dimensions = tuple(Dimension(size, 2 if dice.chance(6) else 1,
                                 dice.choice([1, 1, 2, 3, 4] if len(sizes) < 4 else [1]))
                       for size in sizes or [Size.constant(3)])
    if not element:
        may_be_record = operator in ("", "=") and dice.chance(8)
        element = dice.choice(RECORDS) if may_be_record else number_for(scope, operator)
    variable = Variable(program.fresh("a"), element, operator, dimensions,
                        layout or _layout(scope, dimensions), spelling=dice.randrange(60))
    if variable.layout is Layout.STATIC:
        variable.name += f"_{program.name}"
    program.variables.append(variable)
    return variable


def number_for(scope: Scope, operator: str) -> Number:
    """One of the program's types to which OPERATOR applies without overflow."""
    def suits(type_: Number) -> bool:
        if operator in ("&", "|", "^", "&&", "||"):
            return not type_.floating
        return type_ != BOOL or operator not in ("+", "*")
    return scope.dice.choice([each for each in scope.program.types if suits(each)] or [U32])


def new_scalar(scope: Scope, operator: str) -> Variable:
    variable = Variable(scope.program.fresh("s"), number_for(scope, operator), operator,
                        spelling=scope.dice.randrange(60), reducible=True)
    scope.program.variables.append(variable)
    return variable


def _distinct_subscript(scope: Scope, variable: Variable, dimension: Dimension,
                        counter: Counter) -> str:
    """One that differs for each value of COUNTER."""
    dice = scope.dice
    text, low = counter.name, counter.low
    if dice.chance(6):
        text, low = f"({dimension.size.text} - 1 - {text})", 0
    if dimension.scale > 1:
        text = f"{dimension.scale} * {text}"
    offset = dice.randrange(-low, dimension.padding + 1) if dice.chance(variable.shifts) else 0
    return f"({text} {'-' if offset < 0 else '+'} {abs(offset)})" if offset else text


def _irregular_subscript(scope: Scope, variable: Variable, dimension: Dimension) -> str:
    variable.affine = False
    counter = scope.dice.choice(scope.counters)
    if scope.dice.chance(35):
        return f"(({counter.name} * 3 + 1) % {dimension.extent})"
    table = new_array(scope, "", [counter.size], scope.dice.choice([U8, U32]))
    table.filling = "ANY"
    return f"({must_reach(scope, table, Access.READ, [counter]).text} % {dimension.extent})"


def _free_subscript(scope: Scope, variable: Variable, dimension: Dimension,
                    counter: Counter | None) -> str:
    dice = scope.dice
    scattered = variable.atomic or variable.reducible
    if scope.counters and variable.filling != "ANY" and dice.chance(
            4 if counter else 85 if scattered else 15):
        return _irregular_subscript(scope, variable, dimension)
    if not counter:
        return dice.choice([str(dice.randrange(dimension.padding)), dimension.size.text])
    windows = [each for each in scope.counters
               if each is not counter and max(each.size.values) <= dimension.padding + 1]
    if windows and dice.chance(40):
        return f"({counter.name} + {dice.choice(windows).name})"
    return _distinct_subscript(scope, variable, dimension, counter)


def _pin(scope: Scope, variable: Variable, frame: Frame, taken: dict[int, str],
         along: Sequence[Counter | None]) -> Pin | None:
    free = [at for at, each in enumerate(variable.dimensions)
            if each.size == frame.counter.size and at not in taken]
    free = [at for at in free if along[at] is frame.counter] or free
    if not free or variable.reducible:
        return None
    may_permute = frame.promised and variable.layout is not Layout.LOCAL
    if may_permute and scope.dice.chance(3) and not scope.bounded_writes:
        order = new_array(scope, "", [frame.counter.size], I32, Layout.FLAT)
        order.filling, order.reserved, variable.affine = "PERMUTATION", True, False
        order.dimensions = (Dimension(frame.counter.size, 1, 1),)
        _note_use(scope, order, Access.READ)
        return Pin(free[0], f"{order.name}[{frame.counter.name}]")
    dimension = variable.dimensions[free[0]]
    return Pin(free[0], _distinct_subscript(scope, variable, dimension, frame.counter))


def _new_role(scope: Scope, variable: Variable, access: Access, frame: Frame,
              pins: dict[int, str], along: Sequence[Counter | None]) -> Use | Pin | None:
    if access is Access.READ and (not variable.operator or scope.dice.chance(50)):
        return Use.SHARED
    pin = _pin(scope, variable, frame, pins, along)
    if pin or access is Access.READ:
        return pin or Use.SHARED
    may_combine = variable.atomic or variable.reducible or not frame.promised
    return Use.COMBINED if access is Access.UPDATE and may_combine else None


def _claim(scope: Scope, variable: Variable, access: Access,
           along: Sequence[Counter | None]) -> dict[int, str] | None:
    """Gives VARIABLE a role in each frame, if ACCESS allows; returns the pinned subscripts."""
    pins: dict[int, str] = {}
    roles: dict[Frame, Use | Pin] = {}
    for frame in scope.frames[variable.depth:]:
        role = frame.roles.get(variable) or _new_role(scope, variable, access, frame, pins, along)
        if isinstance(role, Pin):
            pins[role.dimension] = role.subscript
        elif role is None or access is not (Access.READ if role is Use.SHARED else Access.UPDATE):
            return None
        roles[frame] = role
    for frame, role in roles.items():
        frame.roles[variable] = role
    return pins


def _note_use(scope: Scope, variable: Variable, access: Access) -> None:
    region = scope.region
    if region and variable in scope.program.variables:
        if variable not in region.used:
            region.used.append(variable)
        if access is not Access.READ and variable not in region.written:
            region.written.append(variable)


def _match_counters(scope: Scope, variable: Variable) -> list[Counter | None]:
    unused = scope.dice.shuffled(scope.counters) if scope.dice.chance(20) else list(scope.counters)
    along: list[Counter | None] = []
    for dimension in variable.dimensions:
        counter = next((each for each in unused if each.size == dimension.size), None)
        along.append(counter)
        if counter:
            unused.remove(counter)
    return along


def _spell(variable: Variable, subscripts: list[str]) -> str:
    if variable.layout not in (Layout.FLAT, Layout.MEMBER):
        return variable.path + "".join(f"[{each}]" for each in subscripts)
    flat = subscripts[0]
    for extent, subscript in zip(variable.extents()[1:], subscripts[1:]):
        flat = f"({flat}) * {extent} + {subscript}"
    return f"{variable.path}[{flat}]"


def reach(scope: Scope, variable: Variable, access: Access,
          along: Sequence[Counter | None] | None = None) -> Place | None:
    """A place in VARIABLE, if the frames allow.  ALONG suggests each dimension's counter."""
    along = along or _match_counters(scope, variable)
    pins = _claim(scope, variable, access, along)
    if pins is None:
        return None
    _note_use(scope, variable, access)
    subscripts = [pins.get(at) or _free_subscript(scope, variable, dimension, along[at])
                  for at, dimension in enumerate(variable.dimensions)]
    element = _spell(variable, subscripts)
    if isinstance(variable.element, Record):
        member, type_ = scope.dice.choice(variable.element.members)
        text = f"({member.format(element)})"
    else:
        text, type_ = element, variable.element
    return Place(variable, element, text, type_,
                 len(pins) == len(scope.counters) and scope.passes == 1)


def must_reach(scope: Scope, variable: Variable, access: Access,
               along: Sequence[Counter | None] | None = None) -> Place:
    place = reach(scope, variable, access, along)
    assert place, f"{variable.name} cannot be reached"
    return place


def new_place(scope: Scope, operator: str, access: Access,
              along: Sequence[Counter] | None = None) -> Place:
    """In a new array.  One that is to be written has a dimension for each frame."""
    dice = scope.dice
    if along is None:
        needed = [] if access is Access.READ else [frame.counter for frame in scope.frames]
        along = [each for each in scope.counters if each in needed or dice.chance(80)]
        along = dice.shuffled(along) if dice.chance(15) else along
    return must_reach(scope, new_array(scope, operator, [each.size for each in along]), access,
                      along)


def old_place(scope: Scope, access: Access) -> Place | None:
    """In a variable that is there already."""
    def allows(variable: Variable) -> bool:
        if access is Access.READ or variable.reserved:
            return not variable.reserved
        return variable.operator == "=" if access is Access.WRITE else variable.operator not in "="
    known = [*scope.locals, *scope.locals, *(scope.program.variables if scope.region else [])]
    for variable in scope.dice.shuffled([each for each in known if allows(each)])[:3]:
        place = reach(scope, variable, access)
        if place:
            return place
    return None
