"""Intel LEO's directives for a program, with OpenMP's for its loops.
SPDX-License-Identifier: GPL-3.0-or-later"""
from .dialect import Dialect, arrays, clause
from .model import Layout, Loop, Region, Variable

TARGET = "target(mic:0)"
ALLOCATE = "alloc_if(1) free_if(0)"
REUSE = "alloc_if(0) free_if(0)"
FREE = "alloc_if(0) free_if(1)"


def _move(direction: str, variable: Variable, lifetime: str = "", length: str = "") -> str:
    if variable.layout is not Layout.FLAT:
        return f" {direction}({variable.name})"
    return f" {direction}({variable.name} : length({length or variable.count}) {lifetime})"


class LEO(Dialect):
    name = "leo"
    layouts = [Layout.FLAT] * 3 + [Layout.STATIC]
    prefix = "omp"
    options = ["-fopenmp"]
    one_nest_percent = 50
    promise_percent = 90
    portable = True  # one region that a GPU cannot run would keep the whole batch off it
    allows_nans = False  # OpenMP's reductions pass over them, with or without offramp

    def for_device(self, declarations: list[str]) -> list[str]:
        return ["#pragma offload_attribute(push, target(mic))", *declarations,
                "#pragma offload_attribute(pop)"] if declarations else []

    def loop_directive(self, loop: Loop, level: int) -> list[str]:
        if not loop.promise:
            return []
        if level:
            is_simple = all(isinstance(each, str) for each in loop.body)
            return [f"#pragma omp simd{self.sharing(loop)}"] if is_simple else []
        schedule = self.dice.choice([""] * 4 + [" schedule(static, 4)", " schedule(dynamic)",
                                                " num_threads(3)"])
        return [f"#pragma omp parallel for{self.sharing(loop)}{schedule}"]

    def offload(self, region: Region, clauses: str) -> list[str]:
        scalars = [each for each in region.used if not each.dimensions and self.dice.chance(50)]
        clauses += clause("in", (each.name for each in scalars if each not in region.written))
        clauses += clause("inout", (each.name for each in scalars if each in region.written))
        body = self.lines(region.body)
        signals = self.dice.chance(20)
        return [f"#pragma offload {TARGET}{clauses}{' signal(1)' * signals}",
                *(body if region.one_nest else ["{", *body, "}"]),
                *[f"#pragma offload_wait {TARGET} wait(1)"] * signals]

    def on_their_own(self) -> list[str]:
        return [line for region in self.program.regions for line in self.offload(region, "".join(
            _move("inout" if each in region.written else "in", each)
            for each in arrays(region.used)))]

    def on_resident_data(self) -> list[str]:
        text: list[str] = []
        for region in self.program.regions:
            text += self.offload(region, "".join(
                _move("in", each, REUSE, "0") if each.layout is Layout.FLAT
                else _move("nocopy", each) for each in arrays(region.used)))
            step = self.host_step(region)
            if step:
                text += [f"#pragma offload_transfer {TARGET}{_move('out', step[0], REUSE)}",
                         step[1], f"#pragma offload_transfer {TARGET}{_move('in', step[0], REUSE)}"]
        return text

    def regions(self) -> list[str]:
        used = self.arrays_in_use()
        if not used or self.dice.chance(55):
            return self.repeated(self.on_their_own())
        transfer = f"#pragma offload_transfer {TARGET}"
        return [transfer + "".join(_move("in", each, ALLOCATE) for each in used),
                *self.repeated(self.on_resident_data()),
                transfer + "".join(_move("out", each, FREE) for each in used)]
