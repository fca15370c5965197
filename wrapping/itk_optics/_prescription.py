# SPDX-License-Identifier: Apache-2.0
"""A ray-trace lens from a Zemax prescription. docs/prescriptions.md has the rules."""

import json
import math
import operator
import os
import tempfile
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ._files import Name, read_lens
from ._zmx import ModelGlass, parse_zmx

Glasses = Mapping[str, str | tuple[float, float]]
VISIBLE = [nanometres / 1e6 for nanometres in range(400, 701, 50)]
HEIGHTS = 11


def _document(
    content: bytes, field_of_view: float | None, aspect: float, wavelengths: list[float], heights: int, glasses: Glasses
) -> dict[str, Any]:
    prescription = parse_zmx(content)
    if field_of_view is None and not any(field.value for field in prescription.fields):
        raise ValueError("it has only the axial field; give the scene's full horizontal angle as `field_of_view`")
    try:
        from ._glasses import indices_of
        from ._lens_tables import lens_tables
        from ._tracer import Tracer
    except ImportError as error:
        raise ImportError(f"prescriptions need Optiland ({error}): pip install 'itk-optics[prescription]'") from None

    replacements = {name: glass if isinstance(glass, str) else ModelGlass(*glass) for name, glass in glasses.items()}
    tracer = Tracer(prescription, indices_of(prescription, replacements))
    widest = tracer.fields[-1].value
    if field_of_view is not None:
        widest = math.atan(math.tan(field_of_view / 2) * math.hypot(1, 1 / aspect))
    if widest >= math.pi / 2:
        raise ValueError("its fields reach 90 degrees from the axis, as no flat scene does; give a `field_of_view`")
    is_visible = VISIBLE[0] <= prescription.primary_wavelength <= VISIBLE[-1]
    return lens_tables(tracer, widest, heights, wavelengths or (VISIBLE if is_visible else prescription.wavelengths))


def write_lens(
    prescription: Name,
    out: Name,
    field_of_view: float | None = None,
    aspect: float = 1,
    wavelengths: Iterable[float] | None = None,
    heights: int = HEIGHTS,
    glasses: Glasses | None = None,
) -> dict[str, Any]:
    """Needs no ITK. It returns what it wrote, and its errors name a keyword in backquotes."""
    source, target = Path(prescription), Path(out)
    chosen = [] if wavelengths is None else sorted({round(float(wavelength), 12) for wavelength in wavelengths})
    if field_of_view is not None and not 1e-6 < field_of_view < math.pi:
        raise ValueError(f"`field_of_view` must lie between 0 and 180 degrees, not {math.degrees(field_of_view):g}")
    if not 0 < aspect < math.inf:
        raise ValueError(f"`aspect` is the scene's width over its height, not {aspect:g}")
    if wrong := [wavelength for wavelength in chosen if not 1e-4 <= wavelength <= 0.1]:
        raise ValueError(f"`wavelengths` must lie between 100 nm and 100 um, not at {wrong[0] * 1e6:g} nm")
    if not 2 <= operator.index(heights) <= 100:
        raise ValueError(f"`heights` must be from 2 to 100, not {heights}")
    content = source.read_bytes()
    if target.exists() and target.samefile(source):
        raise ValueError(f"cannot write {target}: it is the prescription")
    if target.suffix.lower() != ".json":
        raise ValueError(f"cannot write {target}: the name of a lens must end in .json")
    if target.is_dir() or not target.parent.is_dir() or not os.access(target.parent, os.W_OK):
        raise ValueError(f"cannot write {target}: it is not a file in a writable folder")
    try:
        with np.errstate(all="ignore"), warnings.catch_warnings():  # a ray that fails is NaN, and is looked for
            warnings.filterwarnings("ignore", "variable .* is not in scope")  # Numba's, as it compiles Optiland
            document = _document(content, field_of_view, aspect, chosen, heights, glasses or {})
        text = json.dumps(document, allow_nan=False)
    except (ValueError, ArithmeticError) as error:
        raise ValueError(f"{source}: {error}") from None
    with tempfile.TemporaryDirectory(prefix=".lens-", dir=target.parent) as folder:
        whole = Path(folder, "lens")
        whole.write_text(text)
        whole.replace(target)
    return document


def lens_from_prescription(
    prescription: Name,
    out: Name | None = None,
    *,
    field_of_view: float | None = None,
    aspect: float = 1,
    wavelengths: Iterable[float] | None = None,
    heights: int = HEIGHTS,
    glasses: Glasses | None = None,
) -> Any:
    """Traces a Zemax .zmx file, and returns an ``itk.RayTraceLens``. ``out`` names a .json file that gets it too.

    ``field_of_view`` is the full horizontal angle in radians, as for CameraWorkflow. The tables reach the corners of
    such a scene, whose width over its height is ``aspect``; without it they reach the file's widest field.
    ``wavelengths`` are in millimetres. ``heights`` is the number of fields that get PSFs. ``glasses`` replaces glasses
    by name, as in ``{"SK16": "N-SK16", "E48R": (1.531, 56.0)}``.

    It needs the extra ``itk-optics[prescription]``. What cannot be traced raises ValueError.
    """
    with tempfile.TemporaryDirectory() as folder:
        target = Path(folder, "lens.json") if out is None else out
        write_lens(prescription, target, field_of_view, aspect, wavelengths, heights, glasses)
        lens = read_lens(target)
    lens.SetName(os.fsdecode(prescription))
    return lens
