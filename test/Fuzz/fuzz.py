# SPDX-License-Identifier: Apache-2.0
"""Feeds each parser with libFuzzer, and lists the inputs that did more harm than an error. `./run fuzz` builds for it.

The corpus and the findings of a parser stay in BUILD/fuzz/NAME. With --replay, the findings are tried again.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from seeds import PARSERS

LIMITS = ["-max_len=12000", "-timeout=20", "-rss_limit_mb=3000", "-malloc_limit_mb=100000", "-close_fd_mask=3"]


def fuzz(build: Path, name: str, seconds: int, replays: bool) -> bool:
    reader, files, seeds = PARSERS[name]
    folder = build / "fuzz" / name
    (folder / "corpus").mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds):
        (folder / "corpus" / f"seed-{number}").write_bytes(seed)
    words = {word for seed in seeds for word in re.findall(rb"[A-Za-z_][A-Za-z_0-9]{2,30}", seed)}
    (folder / "words").write_bytes(b'"-1"\n"1e308"\n"nan"\n"4294967295"\n' + b"".join(b'"%s"\n' % it for it in words))
    environment = os.environ | {
        "ITKOPTICS_FUZZ_READER": reader,
        "ITKOPTICS_FUZZ_FILES": files,
        "ASAN_OPTIONS": "allocator_may_return_null=1:detect_leaks=0",
        "UBSAN_OPTIONS": "print_stacktrace=1",
    }
    found = [str(path) for path in sorted(folder.glob("found-*"))]
    search = [f"-max_total_time={seconds}", f"-artifact_prefix={folder}/found-", f"-dict={folder}/words"]
    inputs = [*found, f"{folder}/corpus/seed-0"] if replays else [*search, "-print_final_stats=1", f"{folder}/corpus"]
    with tempfile.TemporaryDirectory(dir="/dev/shm") as scratch, open(folder / "log", "wb") as log:
        command = [str(build / "bin" / "fuzz-parser"), *LIMITS, *inputs]
        status = subprocess.run(command, cwd=scratch, env=environment, stderr=log, check=False).returncode
    lines = re.findall(r"SUMMARY.*|Done \d+ runs.*", (folder / "log").read_text(errors="replace"))
    print(name, *lines[:1], f"(see {folder}/log)" if status else "", flush=True)
    return status == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("names", nargs="*", help=f"of {', '.join(PARSERS)}; by default all")
    parser.add_argument("--seconds", type=int, default=600)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--replay", action="store_true")
    given = parser.parse_args()
    with ThreadPoolExecutor(given.jobs) as pool:
        runs = pool.map(lambda it: fuzz(given.build.resolve(), it, given.seconds, given.replay), given.names or PARSERS)
        sys.exit(0 if all(list(runs)) else 1)


if __name__ == "__main__":
    main()
