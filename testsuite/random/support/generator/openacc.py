"""OpenACC's directives for a program.
SPDX-License-Identifier: GPL-3.0-or-later"""
from .dialect import Dialect, arrays, clause, loops_in, section
from .model import Layout, Loop, Region, Variable

LEVELS = ["gang", "worker", "vector"]


class OpenACC(Dialect):
    name = "openacc"
    layouts = [Layout.FLAT] * 14 + [Layout.STATIC] * 5 + [Layout.SHAPED] * 4 + [Layout.ROWS,
                                                                               Layout.MEMBER]
    one_nest_percent = 40
    promise_percent = 10
    has_kernels = True
    construct = ""  # what the next loop directive is combined with

    def loop_directive(self, loop: Loop, level: int) -> list[str]:
        dice, construct = self.dice, self.construct
        self.construct = ""
        if not loop.promise:
            marked = loop.canonical and not loop.frame and dice.chance(10)
            return ["#pragma acc loop seq"] * marked
        is_innermost = not any(each.promise for each in loops_in(loop)[1:])
        levels = f" {LEVELS[-1 if level and is_innermost else level]}" * dice.chance(50)
        kind, _, clauses = construct.partition(" ")
        return [f"#pragma acc {kind} loop independent{levels}{self.sharing(loop)} {clauses}"]

    def moves(self, used: list[Variable], written: list[Variable], into: str, both: str) -> str:
        overlapping = not self.program.has_promises
        holders = [each.name for each in used if each.layout is Layout.MEMBER]
        back = [each for each in used if each in written
                or (overlapping and each.operator == "=") or self.dice.chance(15)]
        return (clause("copyin", holders) + clause(into, (section(each) for each in used
                                                          if each not in back))
                + clause(both, map(section, back)))

    def region(self, region: Region, clauses: str) -> list[str]:
        dice = self.dice
        scalars = [each.name for each in region.written if not each.dimensions]
        if region.one_nest:
            kind = dice.choice(["parallel"] * 4 + ["kernels"])
            if kind == "parallel" and dice.chance(15):
                clauses += f" num_gangs({dice.choice([1, 3, 64])}) vector_length(64)"
            self.construct = f"{kind} {clauses}"
            return self.lines(region.body)
        serial = not self.program.has_promises and dice.chance(6)
        kind = f"serial{clause('copy', scalars)}" if serial else "kernels"
        return [f"#pragma acc {kind}{clauses}", "{", *self.lines(region.body), "}"]

    def on_their_own(self) -> list[str]:
        """Each region moves its data, by clauses or by what the compiler infers."""
        text: list[str] = []
        for region in self.program.regions:
            inferred = self.dice.chance(45)
            named = [each for each in arrays(region.used)
                     if not (inferred and each.affine and not each.reducible
                             and each.layout not in (Layout.ROWS, Layout.MEMBER))]
            text += self.region(region, self.moves(named, region.written, "copyin", "copy"))
        return self.repeated(text)

    def on_present_data(self, queues: list[int]) -> list[str]:
        text: list[str] = []
        for region in self.program.regions:
            queue = self.dice.choice(queues) if queues else None
            others = clause("wait", (str(each) for each in queues if each != queue))
            timing = f" async({queue})" if queue else ""
            present = self.dice.choice(["", " default(present)",
                                        clause("present", map(section, arrays(region.used)))])
            text += self.region(region, present + timing + others)
            step = self.host_step(region) if self.program.has_promises else None
            if step:
                text.append(f"#pragma acc update self({section(step[0])}){timing}")
            if queue and (step or any(not each.dimensions for each in region.written)
                          or (not region.one_nest and len(queues) > 1)):
                text.append(f"#pragma acc wait({queue})")
            if step:
                text += [step[1], f"#pragma acc update device({section(step[0])}){timing}"]
        return self.repeated(text) + ["#pragma acc wait"] * bool(queues)

    def regions(self) -> list[str]:
        dice, regions, used = self.dice, self.program.regions, self.arrays_in_use()
        if not used or dice.chance(55):
            return self.on_their_own()
        written = [each for region in regions for each in region.written]
        inside = self.on_present_data(dice.choice([[], [], [1], [1, 2]]))
        if dice.chance(50):
            return [f"#pragma acc data{self.moves(used, written, 'copyin', 'copy')}", "{", *inside,
                    "}"]
        holders = [each.name for each in used if each.layout is Layout.MEMBER]
        back = clause("copyout", map(section, used))
        return [f"#pragma acc enter data{clause('copyin', holders + list(map(section, used)))}",
                *inside, f"#pragma acc exit data{back}{clause('delete', holders)}"]
