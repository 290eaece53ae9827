"""What the dialects share: printing statements, and the order of a program's regions.
SPDX-License-Identifier: GPL-3.0-or-later"""
from abc import ABC, abstractmethod
from typing import Iterable, Sequence

from .model import Atomic, Block, Frame, Layout, Loop, Program, Region, Statement, Variable


def clause(name: str, items: Iterable[str], suffix: str = "") -> str:
    listed = ", ".join(items)
    return f" {name}({listed}{suffix})" if listed else ""


def arrays(variables: Iterable[Variable]) -> list[Variable]:
    return [each for each in variables if each.dimensions]


def section(variable: Variable) -> str:
    if variable.layout in (Layout.FLAT, Layout.MEMBER):
        return f"{variable.path}[0:{variable.count}]"
    if variable.layout in (Layout.LOCAL, Layout.STATIC):
        return variable.name
    return variable.name + "".join(f"[0:{extent}]" for extent in variable.extents())


def reductions(frame: Frame) -> str:
    return "".join(f" reduction({each.operator}:{section(each)})" for each in frame.reductions())


def loops_in(statement: Statement) -> list[Loop]:
    """At any depth, itself included."""
    inside = statement.body if isinstance(statement, Block) else []
    own = [statement] if isinstance(statement, Loop) else []
    return own + [loop for each in inside for loop in loops_in(each)]


def collapsible(loop: Loop) -> list[Loop]:
    """LOOP and the promised loops that are nested tightly in it."""
    inner = loop.body[0] if len(loop.body) == 1 else None
    if isinstance(inner, Loop) and inner.promise and inner.rectangular:
        return [loop, *collapsible(inner)]
    return [loop]


class Dialect(ABC):
    name: str
    layouts: Sequence[Layout]
    prefix = "acc"
    options: Sequence[str] = ()  # for offramp, but not for the oracle
    one_nest_percent: int  # of its regions
    promise_percent: int  # of the nests in its other regions
    allows_nans = True
    portable = False
    has_kernels = False  # regions in which only analysis decides what is parallel

    def __init__(self, program: Program) -> None:
        self.program, self.dice = program, program.dice
        self.collapsed: list[Loop] = []

    @abstractmethod
    def loop_directive(self, loop: Loop, level: int) -> list[str]:
        """LEVEL counts the directives around LOOP."""

    @abstractmethod
    def regions(self) -> list[str]:
        """All the regions, with the directives that move their data."""

    def for_device(self, declarations: list[str]) -> list[str]:
        return declarations

    def sharing(self, loop: Loop, private: str = "private") -> str:
        """The clauses of a promised loop, which may take over those of loops inside it."""
        assert loop.frame
        nest = collapsible(loop) if self.dice.chance(45) else [loop]
        self.collapsed += nest[1:]
        names = [name for each in loops_in(loop) if each.frame for name in each.frame.private]
        return (f" collapse({len(nest)})" * (len(nest) > 1) + reductions(loop.frame)
                + clause(private, names))

    def lines(self, body: Sequence[Statement], level: int = 0) -> list[str]:
        text: list[str] = []
        for statement in body:
            if isinstance(statement, str):
                text.append(statement)
            elif isinstance(statement, Atomic):
                text += [f"#pragma {self.prefix} atomic {statement.clause}", statement.text]
            else:
                inner_level = level
                if isinstance(statement, Loop) and all(each is not statement
                                                       for each in self.collapsed):
                    text += self.loop_directive(statement, level)
                    inner_level += bool(statement.promise)
                inner = self.lines(statement.body, inner_level)
                text += [f"{statement.head} {{".lstrip(), *(f"  {each}" for each in inner), "}"]
        return text

    def arrays_in_use(self) -> list[Variable]:
        return [each for each in arrays(self.program.variables)
                if any(each in region.used for region in self.program.regions)]

    def repeated(self, lines: list[str]) -> list[str]:
        if self.program.repeats == 1:
            return lines
        return [f"for (int pass = 0; pass < {self.program.repeats}; pass++) {{", *lines, "}"]

    def host_step(self, region: Region) -> tuple[Variable, str] | None:
        """Host code that looks at an array that REGION wrote, and changes it."""
        flat = [each for each in region.written
                if each.layout is Layout.FLAT and each.operator == "=" and not each.reserved]
        if not flat or self.dice.chance(75):
            return None
        array = self.dice.choice(flat)
        return array, f"STIR({array.element.name}, {array.name}, {array.count});"
