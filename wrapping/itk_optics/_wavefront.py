# SPDX-License-Identifier: Apache-2.0
"""The light that converges on one image point: how much it is, and its PSF by Debye's integral.

That is taken over the rays' directions in image space. There the PSF is a plain Fourier transform on the flat sensor,
however oblique, vignetted or distorted the pupil is.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import fft, ndimage
from scipy.interpolate import LinearNDInterpolator

from ._tracer import FieldError, Points, Tracer, Values

RINGS, SPOKES = 40, 120
MARGIN = 32  # round the rays' spot, for diffraction, in wavelengths times the f-number
MOST_ACROSS_PUPIL = 1536
MOST_SIDE = 320


class Psf(NamedTuple):
    """Outward is along the rows. Pairs are x and y."""

    samples: NDArray[np.float32]
    spacing: list[float]
    centre: list[float]


def _areas(points: Points) -> Values:
    """Signed, of the cell round each point of the polar grid."""
    points = points.reshape(RINGS, SPOKES)
    around = np.roll(points, -1, 1) - np.roll(points, 1, 1)
    return np.ravel((np.conj(np.gradient(points, axis=0, edge_order=2)) * around).imag)


class Wavefront:
    """Its first axis points outward, and its second across."""

    def __init__(self, tracer: Tracer, field: float, wavelength: float) -> None:
        self.field, self.wavelength = field, wavelength
        pupil = np.outer(np.linspace(0.25 / RINGS, 1, RINGS), np.exp(2j * np.pi * np.arange(SPOKES) / SPOKES))
        starts, rays = tracer.beam(field, pupil.ravel(), wavelength)
        is_clear = rays.clearance > 0
        spread = _areas(rays.direction) / _areas(starts)
        if np.count_nonzero(is_clear & np.isfinite(spread)) < SPOKES:
            raise FieldError(field, "the apertures pass next to no light")
        if np.nanmin(spread[is_clear]) * np.nanmax(spread[is_clear]) <= 0:
            raise FieldError(field, "the rays are too far from a focus for a PSF")
        amplitude = np.hypot(1, abs(tracer.slopes(field, starts))) ** -2 / np.sqrt(abs(spread))  # of a matt scene
        lit = amplitude[is_clear & np.isfinite(amplitude)]
        amplitude = np.nan_to_num(amplitude, nan=np.median(lit)).clip(lit.min(), lit.max())

        def outward(points: Points) -> Values:
            return np.column_stack([points.imag * np.sign(tracer.scale), points.real])

        directions = outward(rays.direction)
        spots = outward(rays.position) - [tracer.image_height(field, wavelength), 0]
        # The phase is path - direction . spot, and its gradient is -spot. Blending each ray's value plus half of its
        # tangent's rise is exact for a quadratic, and so holds over hundreds of waves.
        columns = np.column_stack([rays.path - (directions * spots).sum(1) / 2, spots, amplitude, rays.clearance])
        # Stopped rays next to clear ones place the apertures' edges. Those further out may go anywhere.
        is_near = ndimage.maximum_filter(is_clear.reshape(RINGS, SPOKES), 3, mode=("nearest", "wrap")).ravel()
        is_used = is_near & np.isfinite(directions).all(1)
        self._interpolate = LinearNDInterpolator(directions[is_used], columns[is_used], fill_value=0)
        self._cone = np.array([directions[is_used].min(0), directions[is_used].max(0)])
        self._spot = np.array([spots[is_clear].min(0), spots[is_clear].max(0)])
        self._lit_span = np.ptp(directions[is_clear], axis=0)

    def _sampled(self, steps: Values) -> tuple[Values, Values, Values]:
        """The directions of a grid over the cone, as [across, outward, 2], and the amplitude and path there."""
        counts = np.ceil(np.ptp(self._cone, axis=0) / steps)
        axes = [(np.arange(count) - (count - 1) / 2) * step for count, step in zip(counts, steps, strict=True)]
        directions = np.stack(np.meshgrid(*axes), -1) + self._cone.mean(0)
        values = self._interpolate(directions)
        path = values[..., 0] - (directions * values[..., 1:3]).sum(-1) / 2
        return directions, values[..., 3] * (values[..., 4] > 0), path

    def flux(self) -> float:
        """From a scene of unit radiance, for a unit of area in the tangents of the field."""
        steps = np.ptp(self._cone, axis=0) / 256
        return float(np.sum(self._sampled(steps)[1] ** 2) * steps.prod())

    def psf(self) -> Psf:
        # The transform repeats at this width, so it is made to hold all the rays.
        widths = np.ptp(self._spot, axis=0) + 2 * MARGIN * self.wavelength / self._lit_span
        steps = self.wavelength / widths
        if max(np.ptp(self._cone, axis=0) / steps) > MOST_ACROSS_PUPIL:
            cause = f"the PSF at {self.wavelength * 1e6:g} nm is {max(widths):.2g} mm wide, too wide to be computed"
            raise FieldError(self.field, cause)
        directions, amplitude, path = self._sampled(steps)
        least = 2 * np.array(amplitude.shape[::-1])
        bins = -(-least // MOST_SIDE)
        sides = np.array([fft.next_fast_len(int(side)) for side in -(-least // bins)])
        first = self._spot.mean(0) - widths / 2 + widths / (sides * bins) / 2
        pupil = amplitude * np.exp(2j * np.pi / self.wavelength * (path + directions @ first))
        fine = abs(fft.ifft2((pupil / amplitude.max()).astype(np.complex64), (sides * bins)[::-1])) ** 2
        samples = fine.reshape(sides[1], bins[1], sides[0], bins[0]).sum((1, 3))
        centre = (sides - 1) / 2 - self._spot.mean(0) / widths * sides
        return Psf(samples / samples.sum(), (widths / sides).tolist(), centre.tolist())
