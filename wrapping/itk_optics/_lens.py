# SPDX-License-Identifier: Apache-2.0
"""The lens file, which docs/camera-files.md describes."""

import base64
import json
import os
from pathlib import Path
from typing import Any

import numpy as np

from ._arrays import image_view

_NANOMETRE = 1e-6


def _wavelengths(table: dict[str, Any]) -> list[float]:
    return [wavelength * _NANOMETRE for wavelength in table["wavelengths_nm"]]


def _rows(table: dict[str, Any], member: str) -> list[Any]:
    rows: list[Any] = table[member]
    if [len(row) for row in rows] != [len(table["wavelengths_nm"])] * len(table["heights_mm"]):
        raise ValueError(f"its {member} need a row for each height, with an entry for each wavelength")
    return rows


def _psf(entry: dict[str, Any]) -> Any:
    samples = entry["samples"]
    if isinstance(samples, str):
        samples = np.frombuffer(base64.b64decode(samples, validate=True), "<f4")
    image = image_view(np.asarray(samples, np.float32).reshape([round(side) for side in entry["size"][::-1]]))
    image.SetSpacing(entry["spacing_mm"])
    # An origin of exactly zero would stand for the middle.
    origin = -np.multiply(entry["centre"], entry["spacing_mm"]) - 1e-15
    image.SetOrigin(origin.tolist())
    return image


def _lens(document: Any, name: str) -> Any:
    import itk

    if not isinstance(document, dict) or document.get("format") != "itk-optics-lens":
        raise ValueError("it is not a lens file; 'itk-optics lens' converts other files into one")
    if document["version"] != 1:
        raise ValueError(f"it is of version {document['version']!r}, and this release reads version 1")
    known = {"format", "version", "comment", "focal_length_mm", "working_f_number", "magnification"}
    if unknown := document.keys() - known - {"distortion", "relative_illumination", "transmittance", "psfs"}:
        raise ValueError(f"it has the unknown member {min(unknown)}")
    lens = itk.RayTraceLens.New()
    lens.SetName(name)
    lens.SetFocalLength(document["focal_length_mm"])
    lens.SetWorkingFNumber(document["working_f_number"])
    lens.SetMagnification(document.get("magnification") or 0)
    for member, setter in (("distortion", lens.SetDistortion), ("relative_illumination", lens.SetRelativeIllumination)):
        if table := document.get(member):
            setter(table["heights_mm"], _wavelengths(table), np.ravel(_rows(table, "values")).tolist())
    if table := document.get("transmittance"):
        lens.SetTransmittance(_wavelengths(table), table["values"])
    if table := document.get("psfs"):
        lens.SetPSFGrid(table["heights_mm"], _wavelengths(table))
        for height, row in enumerate(_rows(table, "images")):
            for wavelength, entry in enumerate(row):
                lens.SetPSF(height, wavelength, _psf(entry))
    lens.Validate()
    return lens


def read_lens(path: str | os.PathLike[str]) -> Any:
    """An ``itk.RayTraceLens`` from a lens file. ``itk-optics lens`` makes one of ISET's, Zemax's or Code V's."""
    try:
        return _lens(json.loads(Path(path).read_bytes()), os.fspath(path))
    except KeyError as error:
        raise ValueError(f"cannot read {path}: it has no {error.args[0]}") from None
    except (json.JSONDecodeError, UnicodeDecodeError) as error:
        raise ValueError(f"cannot read {path}: it is not JSON ({error}); see 'itk-optics lens'") from None
    except (ValueError, TypeError, RuntimeError) as error:
        raise ValueError(f"cannot read {path}: {error}") from None
