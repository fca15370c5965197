# SPDX-License-Identifier: Apache-2.0
"""The commands and their options, as ``itk-optics --describe`` gives them."""

import functools
import json
import re
import subprocess
import sys
from dataclasses import dataclass, fields

PROGRAM = sys.executable, "-m", "itk_optics"


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: str
    help: str
    form: str
    unit: str
    choices: list[str]
    default: str
    required: bool
    positional: bool
    image: bool
    least_count: int
    most_count: int | None

    @property
    def is_output(self) -> bool:
        return self.kind in ("output_file", "output_folder")

    @property
    def flag(self) -> list[str]:
        return [] if self.positional else [f"--{self.name}"]

    @property
    def ending(self) -> str:
        """Of an output: the one that its help names, but NRRD for numbers, since that holds every result."""
        named = re.findall(r"(?<= )\.[a-z]+", self.help.replace("JSON", ".json"))
        if self.kind == "output_folder":
            return ""
        if self.image:
            return ".png" if named == [".png"] else ".nrrd"
        return str(named[0]) if named else ".csv"


@dataclass(frozen=True)
class Command:
    name: str
    summary: str
    parameters: list[Parameter]


@functools.cache
def workflows() -> dict[str, Command]:
    """All but ``view``, which opens a window of its own."""
    described = subprocess.run([*PROGRAM, "--describe"], capture_output=True, text=True)
    if described.returncode != 0:
        raise RuntimeError(f"itk-optics does not start: {described.stderr.strip()}")
    keys = [field.name for field in fields(Parameter)]
    return {
        command["name"]: Command(
            command["name"],
            command["summary"],
            [Parameter(**{key: row[key] for key in keys}) for row in command["parameters"]],
        )
        for command in json.loads(described.stdout)["commands"]
        if command["workflow"] and command["name"] != "view"
    }
