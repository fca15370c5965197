# SPDX-License-Identifier: Apache-2.0
"""Follows each tutorial as a reader would, with the itk-optics on the PATH.

Each sh and python block runs as a process of its own, in order, in one empty folder. It must print what the text block
after it shows, or nothing if there is none. The section on the reader's own recording needs files that are not here,
so only the names of its options are checked.

    pip install -r test/Manual/requirements.txt
    pytest test/Manual                       # checks the pages
    pytest test/Manual --refresh-pictures    # also replaces the pictures in docs/tutorials
"""

import os
import re
import shutil
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import pytest
from matplotlib.image import imread

TUTORIALS = Path(__file__).parents[2] / "docs" / "tutorials"
PAGES = sorted(TUTORIALS.glob("*.md"))
INTERPRETERS = {"sh": ["sh", "-ec"], "python": [sys.executable, "-c"]}
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
DECIMAL = re.compile(r"(-?\d+\.\d+)")

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


def steps_of(page):
    """Each block's language and code, and what it prints."""
    followed, _ = page.read_text(encoding="utf-8").split("\n## Your own ")
    steps = []
    for language, text in BLOCK.findall(followed):
        if language == "text":
            steps[-1][2] += text
        else:
            steps.append([language, text, ""])
    return steps


def pictures_of(page):
    return re.findall(r"!\[[^]]*]\(([^)]+)\)", page.read_text(encoding="utf-8"))


def agrees(printed, shown):
    """Words and whole numbers are the same, and a decimal is within one unit of the last digit that is shown."""
    printed, shown = (DECIMAL.split(" ".join(text.split())) for text in (printed, shown))
    return printed[::2] == shown[::2] and all(
        abs(Decimal(value) - Decimal(wanted)) <= Decimal(10) ** Decimal(wanted).as_tuple().exponent
        for value, wanted in zip(printed[1::2], shown[1::2], strict=True)
    )


def run(command, folder):
    environment = os.environ | {"ITKOPTICS_BACKEND": "cpu", "MPLBACKEND": "agg"}
    done = subprocess.run(
        command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
    )
    assert done.returncode == 0, f"{command[-1]}\n{done.stdout}"
    return done.stdout


@pytest.fixture(scope="module")
def font_cache():
    """Matplotlib may print a notice while it builds this, which is no part of a page."""
    import matplotlib.font_manager  # noqa: F401


@each_page
def test_page_shows_what_its_commands_give(page, tmp_path, request, font_cache):
    for language, code, shown in steps_of(page):
        printed = run([*INTERPRETERS[language], code], tmp_path)
        assert agrees(printed, shown), f"{code}\nprints\n{printed}\nbut the page shows\n{shown}"

    assert {picture.name for picture in tmp_path.glob("*.png")} == set(pictures_of(page))
    for name in pictures_of(page):
        if request.config.getoption("--refresh-pictures"):
            shutil.copy(tmp_path / name, TUTORIALS)
        # The pixels of a plot change with Matplotlib's version.
        assert imread(tmp_path / name).shape == imread(TUTORIALS / name).shape, name


@each_page
def test_page_names_only_options_that_its_commands_have(page, tmp_path):
    text = page.read_text(encoding="utf-8")
    commands = set(re.findall(r"^ *itk-optics ((?:simulate )?[a-z-]+)", text, re.MULTILINE))
    helps = "".join(run(["itk-optics", *command.split(), "--help"], tmp_path) for command in commands)
    option = re.compile(r"(?<=[ `])--[a-z][a-z0-9-]*")
    assert set(option.findall(text)) <= set(option.findall(helps))


def test_each_picture_belongs_to_one_page():
    shown = [name for page in PAGES for name in pictures_of(page)]
    assert shown
    assert sorted(shown) == sorted(picture.name for picture in TUTORIALS.glob("*.png"))


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        ("8 cells,  -1.26 nm\n", True),
        ("8 cells, -1.27 nm", False),
        ("8 cells, 1.25 nm", False),
        ("9 cells, -1.25 nm", False),
        ("8 cells, nan nm", False),
        ("warning\n8 cells, -1.25 nm", False),
    ],
)
def test_only_the_last_decimal_may_differ(printed, expected):
    assert agrees(printed, "8 cells, -1.25 nm") == expected
