# SPDX-License-Identifier: Apache-2.0
"""Writes the manual's list of options: itk-optics --describe | python3 docs/site/options.py >docs/options.md"""

import json
import re
import sys
from typing import Any

HEAD = """# All options

<!-- Made by docs/site/options.py from the tables in Modules/Options. Edit those. -->

This page lists the arguments of every command, as `itk-optics COMMAND --help` does. [The command line](command-line.md)
explains the commands, with examples.

A length takes a unit, as in `632.8nm`, `6.8um` or `1.054m`. A bare number has the unit that is shown here.
"""
# The options that are listed once, by the heading of their section.
SHARED = {
    "Options of every command": ("backend", "channel", "overwrite", "report"),
    "Options for raw frames": ("raw", "raw-.*"),
}

Parameter = dict[str, Any]


def escaped(text: str) -> str:
    return re.sub(r"([*_|\[\]])", r"\\\1", text).replace("<", "&lt;")


def label_of(parameter: Parameter) -> str:
    if parameter["positional"]:
        return str(parameter["name"] + ("" if parameter["most_count"] == 1 else "..."))
    return f"--{parameter['name']} {parameter['form']}".strip()


def table_of(parameters: list[Parameter]) -> str:
    rows = ["| Argument | Meaning |", "|---|---|"]
    for parameter in parameters:
        label, meaning = label_of(parameter), escaped(parameter["help"])
        if "|" in label:
            label, _, choices = label.partition(" ")
            meaning = (
                " or ".join(f"`{choice}`" for choice in choices.split("|")).replace(
                    " or ", ", ", choices.count("|") - 1
                )
                + f". {meaning}"
            )
        rows.append(
            f"| `{label}` | {meaning}" + (f" Default: `{parameter['default']}`. |" if parameter["default"] else " |")
        )
    return "\n".join(rows)


def section_of(parameter: Parameter) -> str:
    return next((title for title, names in SHARED.items() if re.fullmatch("|".join(names), parameter["name"])), "")


def page_of(commands: list[dict[str, Any]]) -> str:
    parts = [HEAD.rstrip()]
    for command in commands:
        own = [each for each in command["parameters"] if not section_of(each)]
        usage = [
            label_of(each) if each["required"] else f"[{label_of(each)}]"
            for each in own
            if each["required"] or each["positional"]
        ]
        parts += [f"## {command['name']}", escaped(command["summary"])]
        parts += [f"```text\n{' '.join(['itk-optics', command['name'], *usage])} [options]\n```", table_of(own)]
        if command["batch_parameters"]:
            parts.append("It also takes [a batch](#options-of-a-batch).")
    first = commands[0]
    for title in SHARED:
        parts += [f"## {title}", table_of([each for each in first["parameters"] if section_of(each) == title])]
    parts += [
        "## Options of a batch",
        "They take the place of the input and the output. A table's only format is `csv`.",
    ]
    return "\n\n".join([*parts, table_of(first["batch_parameters"])]) + "\n"


if __name__ == "__main__":
    sys.stdout.write(page_of(json.load(sys.stdin)["commands"]))
