"""A campaign's record, a line of JSON for each batch, and its summary.
SPDX-License-Identifier: GPL-3.0-or-later"""
import json
import re
from collections import Counter
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Sequence

from batch import DEVICES, HERE, Outcome
from generator.program import dialect_of

REWRITES_FILE = HERE.parents[2] / "plugin/kernelc/schedule/rewrites.def"
FALLBACK = re.compile("on host threads|on the emulator")
CHATTER = re.compile(r": note: | generated\.$")


@dataclass
class Entry:
    first: int
    count: int
    label: str
    options: list[str]
    devices: list[str]
    failures: dict[str, str] = field(default_factory=dict)  # by "SEED DEVICE"
    # Seeds with the right result, but whose regions did not all run on each device.
    elsewhere: list[int] = field(default_factory=list)
    rewrites: dict[str, list[int]] = field(default_factory=dict)  # the seeds that ran each

    def judge(self, seed: int, name: str, expected: Outcome, seen: Outcome) -> None:
        device = DEVICES[name]
        # Oclgrind reports a stray access or a divergent barrier, and goes on.
        complaints = [line for line in seen.messages
                      if not FALLBACK.search(line) and not CHATTER.search(line)]
        if not device.agrees(seen, expected) or complaints:
            self.failures[f"{seed} {name}"] = "\n".join(complaints[:6]) or "wrong result"
            return
        fell_back = any(FALLBACK.search(line) for line in seen.messages)
        if not seen.launched_on or not seen.launched_on <= set(device.labels) or fell_back:
            self.elsewhere = sorted({*self.elsewhere, seed})
        for rewrite in seen.rewrites:
            self.rewrites[rewrite] = sorted({*self.rewrites.get(rewrite, []), seed})

    def failed(self) -> set[int]:
        return {int(key.split()[0]) for key in self.failures}

    def agreed(self) -> set[int]:
        return set(range(self.first, self.first + self.count)) - self.failed() - set(self.elsewhere)


def read(path: Path) -> list[Entry]:
    lines = path.read_text().splitlines() if path.exists() else []
    return [Entry(**json.loads(line)) for line in lines]


def append(path: Path, entry: Entry) -> None:
    with path.open("a") as file:
        file.write(json.dumps(asdict(entry)) + "\n")


def _counts(title: str, counts: Counter[str]) -> str:
    return f"{title}: " + ", ".join(f"{name} {count}" for name, count in counts.items())


def summary(entries: Sequence[Entry]) -> str:
    dialects: Counter[str] = Counter()
    devices: Counter[str] = Counter()
    labels: Counter[str] = Counter()
    names = re.findall(r'REWRITE\(\w+, "(.*)"', REWRITES_FILE.read_text())
    rewrites = Counter(dict.fromkeys(names, 0))
    for entry in entries:
        agreed = entry.agreed()
        dialects.update(dialect_of(seed).name for seed in agreed)
        devices.update(dict.fromkeys(entry.devices, len(agreed)))
        labels[entry.label] += len(agreed)
        rewrites.update({name: len(seeds) for name, seeds in entry.rewrites.items()})
    failures = [f"FAIL {key} ({' '.join(entry.options)}): {reason[:300]}"
                for entry in entries for key, reason in entry.failures.items()]
    return "\n".join([
        *failures,
        f"programs {sum(each.count for each in entries)}, agreed {dialects.total()}, "
        f"failed {sum(len(each.failed()) for each in entries)}, right but not all on the device "
        f"{sum(len(set(each.elsewhere) - each.failed()) for each in entries)}",
        _counts("dialects", dialects), _counts("devices", devices), _counts("labels", labels),
        _counts("rewrites", rewrites)])
