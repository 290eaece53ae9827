#!/usr/bin/env python3
# Checks that a trace's slices nest, and lists them as PROCESS|THREAD|NAME|FILE|BYTES.
# SPDX-License-Identifier: GPL-3.0-or-later
import json
import sys
from decimal import Decimal
from typing import Any

Event = dict[str, Any]
Track = tuple[int, int]


def main(path: str) -> None:
    with open(path, encoding="utf-8") as trace:
        events: list[Event] = json.load(trace, parse_float=Decimal)["traceEvents"]
    names = {(e["pid"], e["tid"]): e["args"]["name"] for e in events if e["ph"] == "M"}
    open_ends: dict[Track, list[Decimal]] = {}
    for event in sorted((e for e in events if e["ph"] == "X"), key=lambda e: (e["ts"], -e["dur"])):
        track = (event["pid"], event["tid"])
        ends = open_ends.setdefault(track, [])
        while ends and ends[-1] <= event["ts"]:
            ends.pop()
        end = event["ts"] + event["dur"]
        if ends and end > ends[-1]:
            sys.exit(f"{event['name']} at {event['ts']} outlasts the slice that it starts in")
        ends.append(end)
        process, args = names[event["pid"], event["pid"]], event["args"]
        print(process, names[track], event["name"], args["file"], args.get("bytes", ""), sep="|")


if __name__ == "__main__":
    main(sys.argv[1])
