# SPDX-License-Identifier: Apache-2.0
"""The command itk-optics-prescription."""

import argparse
import math
import sys
import warnings
from pathlib import Path
from typing import Any, NoReturn

from ._prescription import HEIGHTS, write_lens

PROGRAM = "itk-optics-prescription"
OPTIONS = {
    "`field_of_view`": "--fov",
    "`aspect`": "--aspect",
    "`wavelengths`": "--wavelengths",
    "`heights`": "--heights",
    "`glasses`": "--glass",
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{PROGRAM}: {message}; see --help\n")


# argparse calls a value that it cannot read by the name of its function.
def ratio(text: str) -> float:
    width, colon, height = text.partition(":")
    return float(width) / (float(height) or math.nan) if colon else float(width)


def wavelengths(text: str) -> list[float]:
    values = [float(word.removesuffix("nm")) for word in text.split(":" if ":" in text else ",")]
    if ":" in text:
        first, step, last = values
        if not (step > 0 and 0 <= (last - first) / step < 1000):
            raise ValueError
        values = [first + step * index for index in range(int((last - first) / step + 1e-9) + 1)]
    return [value / 1e6 for value in values]


def glass(text: str) -> tuple[str, str | tuple[float, float]]:
    name, other = text.split("=")
    if "," not in other:
        return name, other
    index, abbe = map(float, other.split(","))
    return name, (index, abbe)


def _parser() -> Parser:
    parser = Parser(PROGRAM, description="Traces a Zemax prescription into a lens for 'itk-optics camera --lens'.")
    add = parser.add_argument
    add("prescription", metavar="IN.zmx", type=Path)
    add("out", metavar="OUT.json", type=Path)
    add(
        "--fov",
        type=float,
        metavar="DEGREES",
        help="The scene's full horizontal angle, as for 'itk-optics camera'. The tables reach its corners. "
        "Default: they reach the file's widest field.",
    )
    add(
        "--aspect",
        type=ratio,
        default=1.0,
        metavar="W:H",
        help="The shape of that scene. Default: 1:1, which serves any that is not taller than wide.",
    )
    add(
        "--wavelengths",
        type=wavelengths,
        metavar="nm:nm:nm|nm,...",
        help="First, step and last; or a list. Default: 400:50:700, or the file's if its primary one lies outside.",
    )
    add("--heights", type=int, default=HEIGHTS, metavar="N", help=f"The fields that get PSFs. Default: {HEIGHTS}.")
    add(
        "--glass",
        type=glass,
        action="append",
        default=[],
        metavar="NAME=OTHER|NAME=INDEX,ABBE",
        help="Replaces a glass, as in SK16=N-SK16, F2=HOYA/F2 or E48R=1.531,56. It may be given several times.",
    )
    add("--overwrite", action="store_true", help="Lets the output replace a file that is not a result of itk-optics.")
    return parser


def _is_foreign(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return b"made by itk-optics " not in file.read(8192)


def _summary(lens: dict[str, Any]) -> str:
    tangent = lens["psfs"]["heights_mm"][-1] / lens["focal_length_mm"]
    first, *_, last = 2 * lens["psfs"]["wavelengths_nm"]
    fits = (
        f"{math.floor(200 * math.degrees(math.atan(tangent * width / math.hypot(width, height))) + 1e-6) / 100:g}"
        f" at {width}:{height}"
        for width, height in ((1, 1), (4, 3), (3, 2), (16, 9))
    )
    return (
        f"{lens['focal_length_mm']:.6g} mm, working f/{lens['working_f_number']:.3g}, "
        + (f"magnification {lens['magnification']:.4g}, " if lens["magnification"] else "")
        + f"{2 * math.degrees(math.atan(tangent)):.4g} degrees across the diagonal, {first:g} to {last:g} nm\n"
        f"'itk-optics camera --fov' may be up to {', '.join(fits)}"
    )


def main(words: list[str] | None = None) -> int:
    arguments = _parser().parse_args(words)
    field_of_view = None if arguments.fov is None else math.radians(arguments.fov)
    out = arguments.out
    try:
        if out.suffix.lower() == ".json" and not arguments.overwrite and _is_foreign(out):
            raise ValueError(f"{out} is not a result of itk-optics; --overwrite replaces it")
        with warnings.catch_warnings(record=True) as caught:
            options = arguments.aspect, arguments.wavelengths, arguments.heights, dict(arguments.glass)
            lens = write_lens(arguments.prescription, out, field_of_view, *options)
    except (ValueError, OSError, ImportError) as error:
        message = f"{error.filename or out}: {error.strerror}" if isinstance(error, OSError) else str(error)
        for keyword, option in OPTIONS.items():
            message = message.replace(keyword, option)
        print(f"{PROGRAM}: {message}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    for warning in caught:
        print(f"{PROGRAM}: warning: {warning.message}", file=sys.stderr)
    print(f"{out}: {_summary(lens)}")
    return 0
