#!/usr/bin/env python3
# SPDX-License-Identifier: Apache-2.0
"""Runs every CUDA kernel of a build under compute-sanitizer, and fails if one has a finding or no test that starts it.

The GPU tests first run by themselves, to learn which kernels each starts. A few quick ones that start all of them then
run under each tool. Logs go to BUILD/sanitizer-logs.
"""

import argparse
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

GPU_TESTS = "*/GPU:GpuAgreement.*:*OnGpu.*"
SMALL_GPU_TESTS = "GpuAgreement.EveryFusedLength*:FourierOpticsOnGpu.*"
SMALL_GPU_KIB = ("99", "64")

# A race between the lanes of a warp is only a warning, so the exit status is not enough.
CLEAN = re.compile(r"ERROR SUMMARY: 0 errors|RACECHECK SUMMARY: 0 hazards displayed \(0 errors, 0 warnings\)")


@dataclass(frozen=True)
class Test:
    name: str
    shared_kib: str = ""

    def __str__(self) -> str:
        return f"{self.name} in {self.shared_kib} KiB" if self.shared_kib else self.name


@dataclass(frozen=True)
class Result:
    test: Test
    state: str  # "passed", "skipped", or what went wrong
    seconds: float
    kernels: frozenset[str]
    log: Path

    @property
    def failed(self) -> bool:
        return self.state not in ("passed", "skipped")


def output_of(*command: str | Path) -> str:
    done = subprocess.run(command, check=False, stdout=subprocess.PIPE, text=True)
    if done.returncode:
        sys.exit(f"{command[0]} failed with status {done.returncode}")
    return done.stdout


class Build:
    def __init__(self, folder: Path) -> None:
        self.program = folder / "bin" / "optics-tests"
        self.library = folder / "lib" / "libITKOpticsCuda.so"
        self.logs = folder / "sanitizer-logs"

    def kernels(self) -> set[str]:
        return set(re.findall(r"Function (\S+):", output_of("cuobjdump", "--dump-resource-usage", self.library)))

    def tests(self, pattern: str, shared_kib: str = "") -> list[Test]:
        found, suite = [], ""
        for line in output_of(self.program, "--gtest_list_tests", f"--gtest_filter={pattern}").splitlines():
            if line.startswith(" "):
                found.append(Test(suite + line.split()[0], shared_kib))
            elif line:
                suite = line.split()[0]
        return found


class Run:
    """One test in a process of its own, since a fault ends all further work of a process on the GPU."""

    def __init__(self, build: Build, test: Test, tool: str) -> None:
        stem = re.sub(r"[/ ]", "_", f"{tool or 'plain'}-{test}")
        self.test, self.tool = test, tool
        self.log, self.kernel_log = build.logs / f"{stem}.log", build.logs / f"{stem}.kernels"
        self.kernel_log.write_text("")
        variables = os.environ | {
            "ITKOPTICS_REQUIRE_GPU": "1",
            "ITKOPTICS_CUDA_KERNEL_LOG": str(self.kernel_log),
            "ITKOPTICS_CUDA_SHARED_KIB": test.shared_kib,
        }
        if tool == "racecheck":
            # racecheck of CUDA 13.0 crashes on one of cuBLAS's TF32 products, even if it is told to leave cuBLAS out.
            variables["NVIDIA_TF32_OVERRIDE"] = "0"
        command = [str(build.program), f"--gtest_filter={test.name}"]
        if tool:
            command[:0] = ["compute-sanitizer", "--tool", tool, "--error-exitcode", "1", "--kernel-name", "kns=optics"]
        self.start = time.perf_counter()
        with self.log.open("w") as file:
            self.process = subprocess.Popen(command, env=variables, stdout=file, stderr=file, start_new_session=True)

    def stop(self) -> None:
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()

    def result(self, timeout: float) -> Result | None:
        """Nothing while it runs."""
        seconds, status = time.perf_counter() - self.start, self.process.poll()
        if status is None and seconds < timeout:
            return None
        self.stop()
        text = self.log.read_text(errors="replace")
        if status is None:
            state = "ran out of time"
        elif status != 0 or (self.tool and not CLEAN.search(text)):
            state = "failed"
        else:
            state = "skipped" if "[  SKIPPED ]" in text else "passed"
        return Result(self.test, state, seconds, frozenset(self.kernel_log.read_text().split()), self.log)


def run_all(build: Build, tests: Sequence[Test], tool: str, jobs: int, timeout: float) -> list[Result]:
    waiting = list(tests)
    running: list[Run] = []
    results = []
    try:
        while waiting or running:
            while waiting and len(running) < jobs:
                running.append(Run(build, waiting.pop(0), tool))
            time.sleep(0.02)
            for run in running.copy():
                if result := run.result(timeout):
                    running.remove(run)
                    results.append(result)
                    if result.failed:
                        print(f"{result.test} {result.state}: {result.log}", flush=True)
    finally:
        for run in running:
            run.stop()
    return results


def quickest_cover(results: Sequence[Result]) -> list[Test]:
    """Takes the test with the most new kernels for its time, until none has any."""
    left = {kernel for result in results for kernel in result.kernels}
    chosen = []
    while left:
        best = max(results, key=lambda result: len(result.kernels & left) / result.seconds)
        chosen.append(best.test)
        left -= best.kernels
    return chosen


def report(title: str, results: Sequence[Result], kernels: set[str]) -> bool:
    """Says whether none failed, and those that passed started all kernels."""
    passed = [result for result in results if result.state == "passed"]
    failed = sum(result.failed for result in results)
    missed = kernels.difference(*(result.kernels for result in passed))
    print(f"{title}: {len(passed)} tests passed, {failed} failed, {len(results) - len(passed) - failed} skipped")
    print(f"  {len(kernels - missed)} of {len(kernels)} kernels ran in those that passed{'; not:' if missed else ''}")
    print(output_of("c++filt", "--no-params", *sorted(missed)) if missed else "", end="", flush=True)
    return not failed and not missed


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument(
        "--tool",
        action="append",
        choices=("memcheck", "racecheck", "synccheck"),
        help="may be repeated (default: memcheck and racecheck)",
    )
    parser.add_argument("--all", action="store_true", help="run every GPU test under the tools")
    parser.add_argument("--jobs", type=int, default=4, help="tests at a time (default: %(default)s)")
    parser.add_argument("--timeout", type=int, default=900, help="seconds for a test (default: %(default)s)")
    options = parser.parse_args()
    if min(options.jobs, options.timeout) < 1:
        parser.error("--jobs and --timeout must be 1 or more")
    return options


def main() -> int:
    options = parse_options()
    build = Build(options.build.resolve())
    for program in ("compute-sanitizer", "cuobjdump", "c++filt"):
        if not shutil.which(program):
            sys.exit(f"{program} is not on the path")
    for file in (build.program, build.library):
        if not file.exists():
            sys.exit(f"{file} is missing; build with CUDA and the tests first")
    if not (kernels := build.kernels()):
        sys.exit(f"{build.library} has no machine code; build it for this GPU")
    build.logs.mkdir(exist_ok=True)
    for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, lambda number, _: sys.exit(128 + number))

    def run(tests: Sequence[Test], tool: str = "") -> list[Result]:
        return run_all(build, tests, tool, options.jobs, options.timeout)

    tests = build.tests(GPU_TESTS) + [test for kib in SMALL_GPU_KIB for test in build.tests(SMALL_GPU_TESTS, kib)]
    survey = run(tests[:1])
    if survey[0].failed and not survey[0].kernels:
        sys.exit(f"It started no kernel:\n{survey[0].log.read_text(errors='replace')}")
    survey += run(tests[1:])
    verdicts = [report("by themselves", survey, kernels)]
    sound = [result for result in survey if result.state == "passed" and result.kernels]
    tests = [result.test for result in sound] if options.all else quickest_cover(sound)
    verdicts += [report(tool, run(tests, tool), kernels) for tool in options.tool or ("memcheck", "racecheck")]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
