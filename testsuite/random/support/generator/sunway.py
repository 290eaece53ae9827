"""Sunway's directives for a program.  Its data clauses may change speed, but never a result.
SPDX-License-Identifier: GPL-3.0-or-later"""
from .dialect import Dialect, arrays, clause
from .model import Layout, Loop, Region, Variable


def _annotate(items: list[str]) -> str:
    listed = "; ".join(item.strip() for item in items if item)
    return f" annotate({listed})" if listed else ""


class Sunway(Dialect):
    name = "sunway"
    layouts = [Layout.FLAT] * 2 + [Layout.STATIC] * 3
    one_nest_percent = 100
    promise_percent = 0
    region: Region

    def staging(self, variable: Variable) -> str:
        """A data clause for VARIABLE, or none, which leaves it in place."""
        dice, rank = self.dice, len(variable.dimensions)
        direction = dice.choice(["", "out"]) if variable in self.region.written else "in"
        if variable.reducible or variable.atomic or dice.chance(20):
            return ""
        if rank > 1 and dice.chance(60 if direction == "in" else 20):
            order = ", ".join(map(str, dice.shuffled(range(1, rank + 1))))
            shape = f"(dimension order:{order})" if variable.layout is Layout.STATIC else ""
            return f" swap{direction}({variable.name}{shape})"
        kind = dice.weighted((7, f"copy{direction}"), (2, f"pack{direction}"), (1, "cache"))
        return f" {kind}({variable.name})"

    def construct(self, loop: Loop) -> str:
        dice, used = self.dice, arrays(self.region.used)
        unwritten = [each for each in used if each not in self.region.written]
        shapes = clause("dimension", (f"{each.name}({each.count})" for each in used
                                      if each.layout is Layout.FLAT
                                      and (not each.affine or dice.chance(50))))
        whole = clause("entire", (each.name for each in unwritten if dice.chance(20)))
        constant = clause("readonly", (each.name for each in unwritten if dice.chance(20)))
        tile = f" tile({loop.counter.name}:{dice.choice([1, 2, 8, 32])})" * dice.chance(35)
        # One form that only Sunway has must be there, for its rules to apply.
        return (f"#pragma acc parallel loop{self.sharing(loop, dice.choice(['local', 'private']))}"
                f"{''.join(map(self.staging, used))}{tile}"
                f"{_annotate([shapes, whole, constant]) or ' annotate(co_compute)'}")

    def loop_directive(self, loop: Loop, level: int) -> list[str]:
        if not loop.promise:
            marked = loop.canonical and self.dice.chance(15)
            return [f"#pragma acc loop tile({self.dice.choice([2, 16])})"] * marked
        if not level:
            return [self.construct(loop)]
        promise = self.dice.choice(["", " independent"])
        return [f"#pragma acc loop{promise}{self.sharing(loop)}"]

    def regions(self) -> list[str]:
        text: list[str] = []
        for self.region in self.program.regions:
            text += self.lines(self.region.body)
            step = self.host_step(self.region)
            text += [step[1]] if step else []
        return self.repeated(text)
