#!/usr/bin/env python3
"""Prints a program of random loop nests that checks itself: nests.py SEED COUNT.

SPDX-License-Identifier: MIT

Each region runs with if(0) and on the device, for several sizes, strides and overlaps.  All
arithmetic is unsigned or on small whole numbers, so nothing is undefined and no order of summation
matters.
"""
import random
import sys

SIZES = ["m", "n", "l", "m", "n", "3", "5", "37"]
HALF = 36000  # no subscript goes further than this from its pointer
TYPES = ["unsigned"] * 3 + ["unsigned char", "unsigned short", "unsigned long", "float", "double"]


class Region:
    """A `kernels` region, in which analysis must find what is parallel."""

    def __init__(self, rng):
        self.rng = rng
        self.names = 0
        self.type = rng.choice(TYPES)
        self.indirect = self.chance(50)
        self.tame = self.chance(60)  # mostly parallel, so that the schedules get work

    def chance(self, percent):
        return self.rng.randrange(100) < percent

    def fresh(self, prefix):
        self.names += 1
        return f"{prefix}{self.names}"

    def subscript(self, counters, dense=False):
        used = list(counters[-3:])
        if not dense:
            used = [c for c in used if self.chance(75)]
        if self.chance(25):
            self.rng.shuffle(used)
        terms = []
        for counter, stride in zip(reversed(used), ["1", "s", "s * n"] if dense and self.tame else ["1", "s", "s * 4"]):
            if not dense and self.chance(15):
                stride = self.rng.choice(["2", "-1", "64", "n"])
            if not dense and self.chance(25):
                counter = f"({counter} {self.rng.choice('+-')} 1)"
            terms.append(f"(int){counter} * {stride}")
        return " + ".join(terms) or self.rng.choice(["0", "m"])

    def load(self, counters):
        array = self.rng.choice("bc" if self.tame else "abbccc")
        if self.indirect and self.chance(10):
            return f"(unsigned){array}[(unsigned)c[{self.subscript(counters)}] % 64]"
        return f"(unsigned){array}[{self.subscript(counters)}]"

    def store(self, place, value):
        return f"{place} {self.rng.choice(['=', '=', '+='])} {value} % 13;"

    def value(self, counters, scalars):
        leaves = [self.load(counters) for _ in range(self.rng.choice([1, 2, 2, 3]))]
        leaves += [s for s in scalars + counters if self.chance(20)]
        text = leaves.pop()
        for leaf in leaves:
            text = f"({text} {self.rng.choice('++*^-')} (unsigned){leaf})"
        return f"(unsigned){text}"

    def condition(self, counters):
        counter = self.rng.choice(counters)
        return self.rng.choice([f"{self.load(counters)} % 3", f"{counter} > 0", f"{counter} % 2",
                                f"(int){counter} + 2 < m"])

    def header(self, counters):
        name, size = self.fresh("i"), self.rng.choice(SIZES)
        if counters and self.chance(12):
            size = f"(int){counters[-1]}"
        kind = self.rng.choice(["int"] * 4 + ["long", "unsigned", "size_t"])
        form = self.rng.randrange(10)
        if form == 0:
            return name, f"for (int {name} = {size} - 1; {name} >= 0; {name}--)"
        step = f"{name} += 2" if form == 1 else f"{name}++"
        return name, f"for ({kind} {name} = {int(form == 2)}; {name} < ({kind}){size}; {step})"

    def update(self, variable, value):
        return self.rng.choice([f"{variable} += {value};"] * 3 + [
            f"{variable} ^= {value};", f"{variable} = {value};",
            f"{{ unsigned v = {value}; if (v > {variable}) {variable} = v; }}"])

    def statement(self, counters, scalars, depth):
        roll = self.rng.randrange(100)
        value = self.value(counters, scalars[2:])
        if roll < 30 and depth < 3:
            return self.loop(counters, scalars, depth)
        if roll < 42:
            return f"if ({self.condition(counters)}) {{\n{self.statement(counters, scalars, depth)}\n}}"
        if roll < 48:
            return f"if ({self.condition(counters)}) {'continue' if roll < 46 else 'break'};"
        if roll < 60:
            return self.update(self.rng.choice(scalars), value)
        if roll < 64 and self.indirect:
            return f"#pragma acc atomic\nbins[{value} % 16] += 3;"
        target = self.rng.choice("a" if self.tame else "aaab")
        return self.store(f"{target}[{self.subscript(counters, self.chance(80))}]", value)

    def summed(self, counters, scalars, depth):
        total = self.fresh("t")
        name, header = self.header(counters)
        return (f"unsigned {total} = {self.rng.choice(['0', self.load(counters)])};\n{header}\n"
                f"{self.update(total, self.value(counters + [name], []))}\n"
                f"a[{self.subscript(counters, True)}] = {total} % 251;\n"
                + (self.statement(counters, scalars + [total], depth) if self.chance(30) else ""))

    def loop(self, counters, scalars, depth):
        name, header = self.header(counters)
        counters = counters + [name]
        if depth < 2 and self.chance(45):
            body = self.loop(counters, scalars, depth + 1)
        elif depth < 2 and self.chance(45):
            body = self.summed(counters, scalars, depth + 1)
        else:
            body = "\n".join(self.statement(counters, scalars, depth + 1)
                             for _ in range(self.rng.choice([1, 1, 2, 3])))
        return f"{header} {{\n{body}\n}}"

    def step(self):
        """Serial code between nests, which the driver and the kernels divide between them."""
        value, scalar = self.value([], ["x", "y"]), self.rng.choice("xy")
        return self.rng.choice([self.update(scalar, value), self.store("a[m]", value),
                                self.store("b[0]", scalar), f"if ({value} % 2) {scalar}++;"])

    def sequence(self, nest):
        pieces = [nest() for _ in range(self.rng.choice([1, 1, 2]))]
        pieces += [self.step() for _ in range(self.rng.choice([0, 0, 1, 3]))]
        self.rng.shuffle(pieces)
        if self.chance(75):
            return "\n".join(pieces)
        if self.chance(50):
            jump = self.rng.choice(["break", "continue"])
            pieces.insert(self.rng.randrange(len(pieces) + 1), f"if ((x ^ y) % 4 == 0) {jump};")
        return "for (int pass = 0; pass < n % 3 + 2; pass++) {\n" + "\n".join(pieces) + "\n}"

    def construct(self):
        clauses = f"copy(a[-{HALF}:{2 * HALF}], b[-{HALF}:{2 * HALF}], c[-{HALF}:{2 * HALF}])"
        return (f"#pragma acc kernels if(offload) {clauses if self.indirect else ''} copy(bins[0:16])\n"
                f"{{\n{self.sequence(lambda: self.loop([], ['x', 'y'], 0))}\n}}")

    def function(self, number):
        return (f"typedef {self.type} type{number};\n"
                f"static void region{number}(int m, int n, int l, int s, {self.type} *a, {self.type} *b, "
                f"{self.type} *c, unsigned *bins) {{\nunsigned x = 1, y = 2;\n"
                f"{self.construct()}\nbins[16] = x, bins[17] = y;\n}}\n")


class Promised(Region):
    """A `parallel loop` whose iterations each work, in steps, on their own row and private array."""

    def place(self, index):
        return self.rng.choice([f"a[i * 80 + {index}]", f"own[{index}]", f"pairs[{index}].{self.rng.choice('pq')}"])

    def operand(self, index):
        shared = f"(unsigned)a[-1 - {index} * {self.rng.choice(['1', 's'])} - i]"
        return self.rng.choice([shared, f"(unsigned){self.place(index)}", "t", "(unsigned)i"])

    def term(self, index):
        return f"({self.operand(index)} {self.rng.choice('+*^')} {self.operand(index)})"

    def across(self):
        header = f"for (int j = {self.rng.choice(['0', '1', 'i % 5'])}; j < {self.rng.choice(['n', 'l', '70', '4', '(int)(t % 70)'])}; j++)"
        skip = f"if ({self.term('j')} % 4 == 0) continue;\n" if self.chance(20) else ""
        work = self.store(self.place("j"), self.term("j")) if self.chance(60) else ""
        kind = self.rng.choice(["", "", "+:u", "max:u", "+:x"] if work else ["+:u", "max:u", "+:x"])
        update = {"": "", "+:u": f"u += {self.term('j')} % 13;", "+:x": f"x += {self.term('j')};",
                  "max:u": f"{{ {self.type} v = {self.term('j')} % 99; if (v > u) u = v; }}"}[kind]
        pragma = f"#pragma acc loop vector {f'reduction({kind})' if kind else ''}" if self.chance(70) else ""
        return f"{{ {self.type} u = 1;\n{pragma}\n{header} {{\n{skip}{work}\n{update}\n}}\nt += (unsigned)u; }}"

    def part(self, depth):
        index = self.rng.choice(["0", "3", "n", "(int)(t % 70)"])
        roll = self.rng.randrange(100)
        if roll < 40:
            return self.across()
        if roll < 55 and depth < 2:
            header = self.rng.choice([f"if ({self.term(index)} % 3)", "for (int k = 0; k < l % 4; k++)"])
            return f"{header} {{\n{self.part(depth + 1)}\n{self.part(depth + 1)}\n}}"
        return self.rng.choice([self.store(self.place(index), self.term(index))] * 3 + [
            f"t += {self.term(index)};", f"x += {self.term(index)};",
            f"if ({self.term(index)} % 5 == 0) continue;",
            f"for (int k = 0; k < n; k++) {{ if ({self.term('k')} % 7 == 0) break; t++; }}",
            f"{{\n#pragma acc atomic\nbins[{self.term(index)} % 16] += t;\n}}"])

    def construct(self):
        parts = "\n".join(self.part(0) for _ in range(self.rng.choice([1, 2, 3, 5])))
        arrays = ""
        if "own[" in parts:
            arrays += f"{self.type} own[{self.rng.choice([80, 80, 4000])}];\nfor (int j = 0; j < 80; j++) own[j] = j % 7;\n"
        if "pairs[" in parts:
            arrays += f"struct {{ {self.type} p, q; }} *pairs = (void *)&a[8000 + i * 160];\n"
        return (f"#pragma acc parallel loop if(offload) copy(a[-{HALF}:{2 * HALF}], bins[0:16]) reduction(+:x)\n"
                f"for (int i = 0; i < m; i++) {{\nunsigned t = i;\n{arrays}{parts}\na[i * 80 + 79] = t % 251;\n}}")


def main():
    seed, count = int(sys.argv[1]), int(sys.argv[2])
    print('#include "twice.h"')
    for number in range(count):
        kind = Promised if number % 3 == 2 else Region
        print(kind(random.Random(seed * 1000 + number)).function(number))
    print(f"""#define EACH_REGION(F) {" ".join(f"F({n})" for n in range(count))}
int main(void) {{
  static const int shapes[][5] = {{{{19, 24, 17, 38, 0}}, {{67, 5, 70, 70, 0}}, {{9, 12, 10, 11, 1}},
                                  {{13, 9, 2, 16, 2}},   {{0, 1, 2, 3, 0}}}};
  for (size_t t = 0; t < COUNT(shapes); t++) {{
    const int *p = shapes[t];
#define RUN(n) {{ \\
    type##n *a = CARVE(type##n, {2 * HALF + 8}, t) + {HALF}; \\
    type##n *b = p[4] ? a + p[4] - 1 : CARVE(type##n, {2 * HALF}, 0) + {HALF}; \\
    type##n *c = p[4] == 2 ? a + 7 : CARVE(type##n, {2 * HALF}, 1) + {HALF}; \\
    unsigned *bins = CARVE(unsigned, 18, 0); \\
    COMPARE(region##n(p[0], p[1], p[2], p[3], a, b, c, bins), "region" #n, ); \\
    used = 0; }}
    EACH_REGION(RUN)
  }}
}}""")


main()
