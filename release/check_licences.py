"""Fails if a crate that goes into a release, for any platform, has no permissive licence."""

import json
import re
import subprocess
import sys
from collections import Counter, deque
from pathlib import Path
from typing import Any

ALLOWED = {
    "0BSD",
    "Apache-2.0",
    "BSD-2-Clause",
    "BSD-3-Clause",
    "BSL-1.0",
    "CC0-1.0",
    "ISC",
    "MIT",
    "MIT-0",
    "Unicode-3.0",
    "Unlicense",
    "Zlib",
}
# Permissive too, but each asks for something of its own, so it is allowed crate by crate.
EXCEPTIONS = {
    # The documentation must credit the Independent JPEG Group, as docs/outputs.md does.
    "jpeg-encoder": {"IJG"},
    # The viewer's fonts may be embedded, though not sold by themselves.
    "epaint_default_fonts": {"OFL-1.1", "Ubuntu-font-1.0"},
}


def permits(expression: str, allowed: set[str]) -> bool:
    """Whether the SPDX `expression` can be met with `allowed` licences. An exception only ever grants more."""
    plain = re.sub(r" WITH [\w.-]+", "", expression).replace("/", " OR ")
    words = deque(re.findall(r"[()]|[^\s()]+", plain))

    def group() -> bool:
        """Reads up to a closing bracket. AND binds more tightly than OR."""
        choices: list[list[bool]] = [[]]
        while words and (word := words.popleft()) != ")":
            if word == "OR":
                choices.append([])
            elif word != "AND":
                choices[-1].append(group() if word == "(" else word in allowed)
        return any(terms and all(terms) for terms in choices)

    return group()


def shipped_crates() -> list[dict[str, Any]]:
    """The workspace's crates and all that they depend on, apart from what only tests need."""
    command = ["cargo", "metadata", "--format-version=1", "--all-features", "--locked"]
    metadata = json.loads(subprocess.check_output(command, cwd=Path(__file__).parent))
    nodes = {node["id"]: node for node in metadata["resolve"]["nodes"]}
    reached, waiting = set(), list(metadata["workspace_members"])
    while waiting:
        if (crate := waiting.pop()) not in reached:
            reached.add(crate)
            waiting += [dep["pkg"] for dep in nodes[crate]["deps"] if any(k["kind"] != "dev" for k in dep["dep_kinds"])]
    return [package for package in metadata["packages"] if package["id"] in reached]


def main() -> int:
    crates = shipped_crates()
    refused = [it for it in crates if not permits(it["license"] or "", ALLOWED | EXCEPTIONS.get(it["name"], set()))]
    for licence, count in Counter(crate["license"] for crate in crates).most_common():
        print(f"{count:4}  {licence}")
    for crate in refused:
        print(f"error: {crate['name']} {crate['version']} is under {crate['license']}", file=sys.stderr)
    return int(bool(refused))


if __name__ == "__main__":
    sys.exit(main())
