# SPDX-License-Identifier: Apache-2.0
"""The tables of a lens file, from the rays of a prescription. docs/camera-files.md has the format."""

import base64
import math
from typing import Any

import numpy as np

from ._tracer import FieldError, Tracer
from ._wavefront import Psf, Wavefront

CHIEF_RAYS = 41
NEIGHBOUR = 2e-5  # radians


def _psf_entry(psf: Psf) -> dict[str, Any]:
    return {
        "size": list(psf.samples.shape[::-1]),
        "spacing_mm": psf.spacing,
        "centre": psf.centre,
        "samples": base64.b64encode(psf.samples.astype("<f4").tobytes()).decode(),
    }


def _irradiance(tracer: Tracer, wavefront: Wavefront) -> float:
    """Over the radiance of an even scene: the flux, spread over the area between neighbouring chief rays."""
    field = max(wavefront.field, NEIGHBOUR)
    outer, inner = (tracer.image_height(at, wavefront.wavelength) for at in (field, field - NEIGHBOUR))
    return wavefront.flux() * (math.tan(field) ** 2 - math.tan(field - NEIGHBOUR) ** 2) / (outer**2 - inner**2)


def lens_tables(tracer: Tracer, widest: float, heights: int, wavelengths: list[float]) -> dict[str, Any]:
    """``widest`` is the last field, from the axis."""
    focal_length = abs(tracer.scale)

    def axes(fields: list[float]) -> dict[str, Any]:
        return {
            "heights_mm": [focal_length * math.tan(field) for field in fields],
            "wavelengths_nm": [round(wavelength * 1e6, 6) for wavelength in wavelengths],
        }

    chiefs: list[float] = np.linspace(0, widest, CHIEF_RAYS).tolist()
    real = [[0.0] * len(wavelengths)]
    for field in chiefs[1:]:
        real.append([tracer.image_height(field, wavelength) for wavelength in wavelengths])
        if not np.all(np.greater(real[-1], real[-2])):
            raise FieldError(field, "the image folds back towards the axis")
        if not 0.01 < min(real[-1]) / (focal_length * math.tan(field)) < 10:
            raise FieldError(field, "the distortion is more than a lens file can hold")

    axial = _irradiance(tracer, Wavefront(tracer, 0, tracer.primary))
    fields: list[float] = np.linspace(0, widest, heights).tolist()
    light, images = [], []
    for field in fields:
        wavefronts = [Wavefront(tracer, field, wavelength) for wavelength in wavelengths]
        light.append([_irradiance(tracer, wavefront) for wavefront in wavefronts])
        if not all(0 < value < 10 * first for value, first in zip(light[-1], light[0], strict=True)):
            raise FieldError(field, "the image folds back towards the axis")
        images.append([_psf_entry(wavefront.psf()) for wavefront in wavefronts])
    return {
        "format": "itk-optics-lens",
        "version": 1,
        "comment": "made by itk-optics prescription",
        "focal_length_mm": focal_length,
        "working_f_number": math.sqrt(math.pi / axial) / 2,
        "magnification": -tracer.scale / tracer.distance + 0.0,
        "distortion": axes(chiefs) | {"values": real},
        "relative_illumination": axes(fields) | {"values": np.divide(light, light[0]).tolist()},
        "psfs": axes(fields) | {"images": images},
    }
