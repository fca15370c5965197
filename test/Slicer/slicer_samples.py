# SPDX-License-Identifier: Apache-2.0
"""Inputs with known answers, for pixels of 2 um."""

import math

import numpy as np
from slicer_host import Array

Y, X = np.mgrid[-32:32, -48:48]
BUMP = 12 * np.exp(-(X**2 + Y**2) / 400)
FREQUENCIES_SQUARED = np.fft.fftfreq(64, 2e-3)[:, None] ** 2 + np.fft.fftfreq(96, 2e-3) ** 2
# Over 0.2 mm, at 632.8 nm.
TRANSFER = np.exp(2j * np.pi * 0.2 * (np.sqrt(632.8e-6**-2 - FREQUENCIES_SQUARED) - 1 / 632.8e-6))
# Its volume is DOME_VOLUME, in pixels times its own unit.
DOME = np.sqrt(np.maximum(200 - X**2 - Y**2, 0))
DOME_VOLUME = 2 / 3 * np.pi * 200**1.5
# From 0 to 1, slanted by 5 degrees and blurred by a Gaussian of 1.5 pixels.
EDGE = (1 + np.vectorize(math.erf)((X * np.cos(np.radians(5)) + Y * np.sin(np.radians(5))) / (1.5 * np.sqrt(2)))) / 2
EDGE_MTF50_PER_PIXEL = np.sqrt(np.log(2) / 2) / (np.pi * 1.5)


def hologram_of(transmission: Array) -> Array:
    return np.array(abs(np.fft.ifft2(np.fft.fft2(transmission) * TRANSFER)) ** 2)
