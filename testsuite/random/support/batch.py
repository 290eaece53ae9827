"""Building a file of random programs with and without offramp, and comparing what they print.
SPDX-License-Identifier: GPL-3.0-or-later"""
import os
import re
import subprocess
from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Sequence

from generator.program import file_text

HERE = Path(__file__).resolve().parent
SECONDS_TO_COMPILE = 1800
ALL_ROUNDS = 3


@dataclass
class Outcome:
    """Of one program on one device."""
    digests: list[str] = field(default_factory=list)
    rewrites: set[str] = field(default_factory=set)
    launched_on: set[str] = field(default_factory=set)
    messages: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Device:
    labels: tuple[str, ...]  # as OFFRAMP_NOTIFY names it
    settings: dict[str, str]
    rounds: int = ALL_ROUNDS
    second_try: dict[str, str] | None = None  # settings that avoid the device's own faults

    def agrees(self, seen: Outcome, expected: Outcome) -> bool:
        return seen.digests == expected.digests[:self.rounds]

    def run(self, program: Path, *arguments: str,
            seconds: float | None = None) -> subprocess.CompletedProcess[str]:
        settings = {"OFFRAMP_NOTIFY": "1", "OMP_WAIT_POLICY": "passive", "OFFRAMP_CACHE_DIR": "",
                    "POCL_CACHE_DIR": str(program.parent / "pocl"), "CUDA_CACHE_DISABLE": "1"}
        return subprocess.run([program, *arguments], env=os.environ | settings | self.settings,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                              errors="replace", timeout=seconds, check=False)


SERIAL = Device((), {})
# LEO needs separate memory, so it takes the emulator for `multicore`.
DEVICES = {
    "multicore": Device(("multicore", "emulator"), {"ACC_DEVICE_TYPE": "multicore",
                                                    "ACC_NUM_CORES": "3"}),
    "emulator": Device(("emulator",), {"ACC_DEVICE_TYPE": "emulator", "ACC_NUM_CORES": "4"}),
    "split": Device(("emulator",), {"ACC_DEVICE_TYPE": "emulator", "ACC_NUM_CORES": "3",
                                    "OFFRAMP_SPLIT": "1", "OFFRAMP_EMULATOR_DEVICES": "3"}, 2),
    "compared": Device(("emulator",), {"ACC_DEVICE_TYPE": "emulator", "OFFRAMP_COMPARE": "1"}, 2),
    "opencl": Device(("OpenCL",), {"ACC_DEVICE_TYPE": "opencl", "POCL_MAX_PTHREAD_COUNT": "2",
                                   "POCL_EXTRA_BUILD_FLAGS": "-cl-opt-disable",
                                   "POCL_WORK_GROUP_SPECIALIZATION": "0",
                                   "POCL_WORK_GROUP_METHOD": "loops"}),
    "oclgrind": Device(("OpenCL",), {"ACC_DEVICE_TYPE": "opencl", "OCLGRIND_NUM_THREADS": "1",
                                     "OCLGRIND_BUILD_OPTIONS": "-O1", "OCLGRIND_MAX_WGSIZE": "32",
                                     "OFFRAMP_OPENCL_LIBRARY":
                                     "/usr/lib/oclgrind/liboclgrind-rt.so"}, 2,
                       # It lacks some of the instructions in optimised code, and gets some wrong.
                       second_try={"OCLGRIND_BUILD_OPTIONS": "-O0"}),
    "nvidia": Device(("CUDA",), {"ACC_DEVICE_TYPE": "nvidia"}),
}


def plain_gcc() -> str:
    return os.environ.get("OFFRAMP_GCC", "gcc")


def compile_harness(folder: Path) -> Path:
    harness = folder / "harness.o"
    subprocess.run([plain_gcc(), "-O2", "-c", HERE / "harness.c", "-o", harness], check=True)
    return harness


def compile_file(compiler: str, options: Sequence[str], source: Path, program: Path,
                 *objects: Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run([compiler, "-ffp-contract=off", "-fno-exceptions", "-pipe", f"-I{HERE}",
                           *options, source, "-xnone", *objects, "-lm", "-o", program],
                          capture_output=True, text=True, timeout=SECONDS_TO_COMPILE, check=False)


def read_outcomes(output: str) -> tuple[dict[int, Outcome], Outcome]:
    """Each line belongs to the next result.  Also returns what follows the last one."""
    outcomes: dict[int, Outcome] = defaultdict(Outcome)
    pending = Outcome()
    for line in output.splitlines():
        words = line.split()
        if line.startswith("result "):
            outcome = outcomes[int(words[1])]
            outcome.digests.append(words[3])
            outcome.rewrites |= pending.rewrites
            outcome.launched_on |= pending.launched_on
            outcome.messages += pending.messages
            pending = Outcome()
        elif line.startswith("launch "):
            pending.launched_on.add(words[1])
            pending.rewrites |= {"slices"} if re.search(" device=[1-9]", line) else set()
        elif line.startswith("rewrite:"):
            pending.rewrites.update(words[1:])
        elif words:
            pending.messages.append(line)
    return outcomes, pending


def run(program: Path, seeds: Sequence[int], device: Device) -> dict[int, Outcome]:
    """A program that dies keeps its own verdict: a new process takes up those after it."""
    outcomes: dict[int, Outcome] = {}
    while remaining := [seed for seed in seeds if seed not in outcomes]:
        process = device.run(program, str(device.rounds), str(remaining[0]), str(remaining[-1]))
        finished, rest = read_outcomes(process.stdout)
        if process.returncode:
            victim = next((seed for seed in remaining
                           if len(finished[seed].digests) < device.rounds), remaining[-1])
            finished[victim].digests.append("died")
            finished[victim].messages += [f"exit status {process.returncode}", *rest.messages]
        outcomes.update(finished)
    return outcomes


@dataclass
class Batch:
    folder: Path
    seeds: list[int]
    options: list[str]

    @property
    def source(self) -> Path:
        return self.folder / "programs.c"

    def _build(self, seeds: Sequence[int], harness: Path) -> str | None:
        """The compiler's complaint, if it fails."""
        self.source.write_text(file_text(seeds))
        options = [*self.options, "-fplugin-arg-offramp-trace-rewrites"]
        process = compile_file("offramp-gcc", options, self.source, self.folder / "offloaded", harness)
        return process.stderr if process.returncode else None

    def _refused(self, seeds: Sequence[int], harness: Path) -> dict[int, str]:
        """The first program that does not compile, or a group that only fails together."""
        complaint = self._build(seeds, harness)
        if complaint is None:
            return {}
        if len(seeds) == 1:
            return {seeds[0]: complaint}
        halves = seeds[:len(seeds) // 2], seeds[len(seeds) // 2:]
        return (self._refused(halves[0], harness) or self._refused(halves[1], harness)
                or dict.fromkeys(seeds, complaint))

    def build(self, harness: Path) -> dict[int, str]:
        """Returns the programs that offramp cannot compile, which leave the batch."""
        self.folder.mkdir(parents=True, exist_ok=True)
        refused: dict[int, str] = {}
        while self.seeds and (more := self._refused(self.seeds, harness)):
            refused.update(more)
            self.seeds = [seed for seed in self.seeds if seed not in refused]
        language = [each for each in self.options if each.startswith("-x")]
        compile_file(plain_gcc(), ["-w", *language], self.source, self.folder / "oracle",
                     harness).check_returncode()
        return refused

    def expected(self) -> dict[int, Outcome]:
        return run(self.folder / "oracle", self.seeds, SERIAL)

    def outcomes(self, device: Device, expected: dict[int, Outcome]) -> dict[int, Outcome]:
        program = self.folder / "offloaded"
        outcomes = run(program, self.seeds, device)
        for seed in self.seeds:
            if device.second_try and not device.agrees(outcomes[seed], expected[seed]):
                careful = replace(device, settings=device.settings | device.second_try)
                outcomes |= run(program, [seed], careful)
        return outcomes
