"""Runs the examples of one page of the manual, in order, in the current folder.

SPDX-License-Identifier: GPL-3.0-or-later

doc/testing.md says what each kind of fenced block means.
"""

import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

BLOCK = re.compile(r"^(<!-- not run: .+ -->\n)?```(\w*)\n((?s:.*?))^```$", re.MULTILINE)
FILE_NAME = re.compile(r"(?:/\*|//|#) ([\w-]+\.\w+)(?: \*/)?\n")


@dataclass
class Block:
    place: str
    language: str
    text: str

    def fail(self, why: str) -> None:
        sys.exit(f"{self.place}: {why}")


def blocks_of(page: Path) -> list[Block]:
    text = page.read_text(encoding="utf-8")
    return [
        Block(f"{page.name}:{len(text[: match.start()].splitlines()) + 1}", match[2], match[3])
        for match in BLOCK.finditer(text)
        if not match[1]
    ]


def run(block: Block, script: str, given: str = "") -> str:
    result = subprocess.run(
        ["bash", "-e", "-c", script],
        input=given,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    if result.returncode:
        block.fail(f"exit status {result.returncode} from\n{script}\n{result.stdout[-2000:]}")
    return result.stdout


def pattern_of(shown: str) -> str:
    """Blanks may differ, and ... stands for any text."""
    parts = (r"\s+".join(map(re.escape, part.split())) for part in shown.split("..."))
    return r"\s*" + ".*".join(parts) + r"\s*"


def run_session(block: Block) -> None:
    for step in re.split(r"^\$ ", block.text, flags=re.MULTILINE)[1:]:
        command, *shown = re.split(r"(?<!\\)\n", step)
        printed = run(block, command)
        lines = iter(printed.splitlines())
        for line in shown:
            if line.strip(" .") and not any(re.fullmatch(pattern_of(line), real) for real in lines):
                block.fail(f"{command}\ndid not print\n{line}\nbut\n{printed[-2000:]}")


def squeezed(text: str) -> str:
    return "".join(text.split())


def take_source(block: Block) -> None:
    named = FILE_NAME.match(block.text)
    if named:
        Path(named[1]).write_text(block.text, encoding="utf-8")
        return
    examples = (path for path in Path("doc/examples").iterdir() if path.is_file())
    if not any(squeezed(block.text) in squeezed(path.read_text()) for path in examples):
        block.fail("this code names no file, and is no part of an example")


def main() -> None:
    for block in blocks_of(Path(sys.argv[1])):
        if block.language == "sh":
            run(block, block.text)
        elif block.language == "console":
            run_session(block)
        elif block.language == "diff":
            run(block, "patch --batch --fuzz=0 -p0", block.text)
        elif block.language not in ("", "text"):
            take_source(block)


main()
