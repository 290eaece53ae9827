#!/usr/bin/env python3
"""Prints a program of random loop nests that checks itself: nests.py SEED COUNT.

SPDX-License-Identifier: MIT

Each region runs with if(0) and on the device, for several sizes, strides and overlaps.  All
arithmetic is unsigned, so nothing is undefined and no order of summation matters.
"""
import random
import sys

SIZES = ["m", "n", "l", "m", "n", "3", "5", "37"]
HALF = 36000  # no subscript goes further than this from its pointer


class Region:
    def __init__(self, rng):
        self.rng = rng
        self.names = 0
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
            return f"{array}[c[{self.subscript(counters)}] % 64]"
        return f"{array}[{self.subscript(counters)}]"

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
        if roll < 46:
            return f"if ({self.condition(counters)}) continue;"
        if roll < 60:
            return self.update(self.rng.choice(scalars), value)
        if roll < 64 and self.indirect:
            return f"#pragma acc atomic\nbins[{value} % 16] += 3;"
        target = self.rng.choice("a" if self.tame else "aaab")
        return f"{target}[{self.subscript(counters, self.chance(80))}] {self.rng.choice(['=', '=', '+='])} {value};"

    def summed(self, counters, scalars, depth):
        total = self.fresh("t")
        name, header = self.header(counters)
        return (f"unsigned {total} = {self.rng.choice(['0', self.load(counters)])};\n{header}\n"
                f"{self.update(total, self.value(counters + [name], []))}\n"
                f"a[{self.subscript(counters, True)}] = {total};\n"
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

    def function(self, number):
        nests = "\n".join(self.loop([], ["x", "y"], 0) for _ in range(self.rng.choice([1, 1, 2])))
        clauses = f"copy(a[-{HALF}:{2 * HALF}], b[-{HALF}:{2 * HALF}], c[-{HALF}:{2 * HALF}])"
        return (f"static void region{number}(int m, int n, int l, int s, unsigned *a, unsigned *b, "
                f"unsigned *c, unsigned *bins) {{\nunsigned x = 1, y = 2;\n"
                f"#pragma acc kernels if(offload) {clauses if self.indirect else ''} copy(bins[0:16])\n"
                f"{{\n{nests}\n}}\nbins[16] = x, bins[17] = y;\n}}\n")


def main():
    seed, count = int(sys.argv[1]), int(sys.argv[2])
    print('#include "twice.h"')
    for number in range(count):
        print(Region(random.Random(seed * 1000 + number)).function(number))
    print(f"""#define EACH_REGION(F) {" ".join(f"F({n})" for n in range(count))}
int main(void) {{
  static const int shapes[][5] = {{{{19, 24, 17, 38, 0}}, {{67, 5, 70, 70, 0}}, {{9, 12, 10, 11, 1}},
                                  {{13, 9, 2, 16, 2}},   {{0, 1, 2, 3, 0}}}};
  for (size_t t = 0; t < COUNT(shapes); t++) {{
    const int *p = shapes[t];
    unsigned *a = CARVE(unsigned, {2 * HALF + 8}, t) + {HALF}, *bins = CARVE(unsigned, 18, 0);
    unsigned *b = p[4] ? a + p[4] - 1 : CARVE(unsigned, {2 * HALF}, 0) + {HALF};
    unsigned *c = p[4] == 2 ? a + 7 : CARVE(unsigned, {2 * HALF}, 1) + {HALF};
#define RUN(n) COMPARE(region##n(p[0], p[1], p[2], p[3], a, b, c, bins), "region" #n, );
    EACH_REGION(RUN)
    used = 0;
  }}
}}""")


main()
