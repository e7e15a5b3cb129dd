"""A planner of your own: reefnode sim ... --planner "exec:python3 examples/planner.py"

It goes where a sample would tell most, favouring places where the site's first class is likely.
docs/baselines.md describes the messages.
"""

import json
import sys
from typing import Any

Message = dict[str, Any]


def send(message: Message) -> None:
    # Standard output is for replies alone. Print anything else to sys.stderr.
    print(json.dumps(message), flush=True)


def ask(question: str, cells: list[int]) -> list[Any]:
    send({"ask": question, "cells": cells})
    values: list[Any] = json.loads(sys.stdin.readline())["values"]
    return values


def choose(request: Message) -> Message:
    cells = request["nearby"][:10000]
    if not cells:
        return {"done": True}
    worth = [gain * (0.5 + shares[0]) for gain, shares in zip(ask("gain", cells), ask("cover", cells))]
    return {"cell": cells[worth.index(max(worth))]}


def main() -> None:
    site = json.loads(sys.stdin.readline())
    print(f"looking for {site['classes'][0]} among {len(site['stations'])} stations", file=sys.stderr)
    send({"ready": True})
    for line in sys.stdin:
        send(choose(json.loads(line)))


if __name__ == "__main__":
    main()
