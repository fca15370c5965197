# SPDX-License-Identifier: Apache-2.0
"""Sends rays from a field point through a prescription, whose surfaces are Optiland's."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from optiland.materials import IdealMaterial
from optiland.optic import Optic
from optiland.rays import RealRays

from ._glasses import Index
from ._zmx import Field, Prescription

#: A point of a plane is a complex number, x + iy.
Points = NDArray[np.complex128]
Values = NDArray[np.float64]
PARAXIAL = 1e-5  # mm or radians
FAR = 1e4  # the clearance where there is no aperture


@dataclass
class Rays:
    """At the last surface of a trace. Those that failed are NaN."""

    position: Points
    direction: Points  # the cosines, times the index
    path: Values  # optical, from a wavefront in object space
    clearance: Values  # mm from the nearest edge of an aperture that the ray reached; negative if one stopped it
    failed_at: NDArray[np.int64]  # a surface, or 0


class Tracer:
    """A field is the angle of its rays in object space, which rise along y. Lengths are in millimetres."""

    def __init__(self, prescription: Prescription, indices: list[Index]) -> None:
        self.prescription = prescription
        self.primary = prescription.primary_wavelength
        self._object_index = indices[0](self.primary)
        self._indices = indices
        self._surfaces: dict[float, list[Any]] = {}
        self._pupil_shifts: dict[float, float] = {0: 0}  # along the axis, by field

        # Until the entrance pupil is found, rays start from the first vertex.
        self._pupil_z = self._vergence = 0.0
        parallel, oblique = self._paraxial(1, 0, to_stop=True)[0], self._paraxial(0, 1, to_stop=True)[0]
        if abs(parallel) < 1e-7:
            raise ValueError("its entrance pupil is at infinity, so it has no angle of view")
        self._pupil_z = oblique / parallel
        self._power = -self._paraxial(1, 0)[1]
        #: From the object to the entrance pupil.
        self.distance = prescription.surfaces[0].thickness + self._pupil_z
        if abs(self.distance) < 1e-6:
            raise ValueError("its object lies in its entrance pupil")
        self._vergence = 1 / self.distance

        self._stop_scale = self._paraxial(1, 0, to_stop=True)[0]
        height, self._slope = self._paraxial(1, 0)
        self._require_focus(height)
        #: The paraxial image's height over the tangent of the field; negative if the image is upright.
        self.scale = -self._object_index / self._slope
        self.radius = self._entrance_radius()
        self._stop_radius = self.radius * self._stop_scale
        if prescription.ray_aiming == 2 and prescription.aperture[0] != "stop radius":
            self._stop_radius = self.trace(0, np.array([self.radius + 0j]), self.primary, True).position[0].real
        self.fields = sorted(map(self._as_angle, prescription.fields))

    def _paraxial(self, height: float, tangent: float, to_stop: bool = False) -> tuple[float, float]:
        rays = self.trace(tangent * PARAXIAL, np.array([1j * height * PARAXIAL]), self.primary, to_stop)
        return rays.position[0].imag / PARAXIAL, rays.direction[0].imag / PARAXIAL

    def _require_focus(self, height: float) -> None:
        """Of the axial ray at a height of 1 in the entrance pupil."""
        if not abs(self._slope) > 1e-6:
            raise ValueError("it is afocal, so it forms no image on a sensor")
        if abs(height) > 0.1:
            away = abs(height / self._slope) * self._indices[-1](self.primary)
            raise ValueError(f"its image surface lies {away:.4g} mm from the focus; it is afocal, or not focused")

    def _entrance_radius(self) -> float:
        kind, value = self.prescription.aperture
        if kind == "entrance radius":
            return value
        if kind == "stop radius":
            return value / abs(self._stop_scale)
        if kind == "working f-number":
            return 1 / abs(2 * value * self._slope)
        if kind == "f-number" and abs(self._power) > 1e-6:
            return 1 / abs(2 * value * self._power)
        sine = value / self._object_index if kind == "object NA" else math.sin(value)
        if kind == "f-number" or sine >= 1 or not self._vergence:
            raise ValueError(f"its {kind} of {value:g} gives no pupil of a finite size")
        return abs(self.distance) * math.tan(math.asin(sine))

    def _as_angle(self, field: Field) -> Field:
        """On the positive side of the axis."""
        kind, value = self.prescription.field_kind, field.value
        if kind == "object height" and value and not self._vergence:
            raise ValueError("its fields are heights of an object at infinity")
        if kind == "object height":
            value = math.atan(-value * self._vergence)
        elif kind != "angle":
            value = math.atan(value / self.scale)
        if kind == "real image height" and value:
            value = math.copysign(self._field_at(abs(field.value), abs(value)), value)
        return field._replace(value=abs(value), decentre_y=field.decentre_y * math.copysign(1, value))

    def _field_at(self, height: float, guess: float) -> float:
        fields, heights = [0, guess / 2], [0.0]
        while len(fields) < 30 and 0 < fields[-1] < math.pi / 2:
            heights.append(self.image_height(fields[-1], self.primary))
            if abs(heights[-1] - height) < 1e-8 * height:
                return fields[-1]
            step = (height - heights[-1]) * np.divide(fields[-1] - fields[-2], heights[-1] - heights[-2])
            fields.append(fields[-1] + float(np.clip(step, -0.1, 0.1)))
        raise ValueError(f"no chief ray reaches its image height of {height:g} mm")

    def _surfaces_at(self, wavelength: float) -> list[Any]:
        if wavelength not in self._surfaces:
            optic = Optic()
            for number, surface in enumerate(self.prescription.surfaces):
                index = self._indices[min(number, len(self._indices) - 1)](wavelength)
                shape: dict[str, Any] = {"radius": 1 / surface.curvature if surface.curvature else np.inf}
                if surface.terms:
                    step = 1 if any(power % 2 for power in surface.terms) else 2
                    terms = [surface.terms.get(power, 0.0) for power in range(step, max(surface.terms) + 1, step)]
                    kind = "odd_asphere" if step == 1 else "even_asphere"
                    shape |= {"surface_type": kind, "coefficients": terms, "tol": 1e-13, "max_iter": 20}
                is_mirror = surface.glass == "MIRROR" and number < len(self._indices)
                optic.surfaces.add(
                    index=number,
                    conic=surface.conic,
                    thickness=surface.thickness if 0 < number < len(self._indices) else 0,
                    material="mirror" if is_mirror else IdealMaterial(index),
                    **shape,
                )
            self._surfaces[wavelength] = [optic.surfaces[number] for number in range(len(self._indices) + 1)]
        return self._surfaces[wavelength]

    def slopes(self, field: float, starts: Points) -> Points:
        """In object space, of the rays through these points of the paraxial entrance pupil's plane."""
        return 1j * math.tan(field) + starts * self._vergence

    def trace(self, field: float, starts: Points, wavelength: float, to_stop: bool = False) -> Rays:
        slopes = self.slopes(field, starts)
        secants, ones = np.hypot(1, abs(slopes)), np.ones(len(starts))
        cosines = slopes / secants
        position = starts.real.copy(), starts.imag.copy(), ones * self._pupil_z
        rays = RealRays(*position, cosines.real.copy(), cosines.imag.copy(), 1 / secants, ones, wavelength * 1000)
        # The distance from the object point, less the pupil centre's, in a form that holds at infinity too.
        excess = abs(starts) ** 2 * self._vergence + 2 * starts.imag * math.tan(field)
        rays.opd = self._indices[0](wavelength) * excess / (secants + 1 / math.cos(field))
        clearance, failed_at = ones * FAR, np.zeros(len(starts), np.int64)

        last = self.prescription.stop if to_stop else len(self._indices)
        for number in range(1, last + 1):
            surface, written = self._surfaces_at(wavelength)[number], self.prescription.surfaces[number]
            vertex = float(surface.geometry.cs.z)
            # Optiland prefers an intersection ahead, which for a ray that starts behind a conic is the wrong one.
            step = (vertex - rays.z) / rays.N - 1e-3
            rays.x, rays.y, rays.z = rays.x + step * rays.L, rays.y + step * rays.M, rays.z + step * rays.N
            rays.opd = rays.opd + step * self._indices[number - 1](wavelength)
            surface.trace(rays, record=False)
            if written.terms:  # it does not tell of an iteration that has not converged
                rays.x[~(abs(surface.geometry.sag(rays.x, rays.y) + vertex - rays.z) < 1e-7)] = np.nan
            radii = np.hypot(rays.x, rays.y)
            for ring, sign in (written.clear, 1), (written.obscured, -1):
                if ring:
                    inside = np.minimum(ring[1] - radii, radii - ring[0] if ring[0] else np.inf)
                    clearance = np.fmin(clearance, sign * inside + 1e-7)
            failed_at[(failed_at == 0) & np.isnan(radii + rays.N)] = number
        lost = np.where(failed_at > 0, np.nan, 1)
        direction = (rays.L + 1j * rays.M) * self._indices[min(last, len(self._indices) - 1)](wavelength)
        return Rays((rays.x + 1j * rays.y) * lost, direction * lost, rays.opd * lost, clearance, failed_at)

    def _aim(
        self, field: float, targets: Points, starts: Points, wavelength: float
    ) -> tuple[Points, NDArray[np.bool_]]:
        """Newton's method, for points of the stop. It also tells which rays reach theirs."""
        small = 1e-6 * self.radius
        for _ in range(20):
            rays = self.trace(field, np.concatenate([starts, starts + small, starts + 1j * small]), wavelength, True)
            at, moved_x, moved_y = rays.position.reshape(3, -1)
            miss, along_x, along_y = targets - at, (moved_x - at) / small, (moved_y - at) / small
            if not np.any(abs(miss) > 1e-9 * abs(self._stop_radius)):
                break
            step = (miss.conj() * along_y).imag + 1j * (along_x.conj() * miss).imag
            step /= (along_x.conj() * along_y).imag
            starts = starts + np.where(np.isfinite(step), step, 0)
        return starts, abs(miss) < 1e-6 * abs(self._stop_radius)

    def _chief_start(self, field: float, wavelength: float) -> Points:
        if not self.prescription.ray_aiming:
            return np.zeros(1, complex)
        # A wide lens's pupil wanders, so it is followed out from the nearest field where it is known.
        near = min(self._pupil_shifts, key=lambda known: abs(known - field))
        shift = self._pupil_shifts[near]
        for between in np.linspace(near, field, 2 + int(abs(field - near) / 0.02))[1:]:
            tangent = math.tan(between)
            start, is_aimed = self._aim(between, np.zeros(1, complex), np.array([1j * shift * tangent]), wavelength)
            if not is_aimed[0]:
                raise FieldError(between, "no ray reaches the middle of the stop")
            shift = start[0].imag / tangent if tangent else 0
        self._pupil_shifts[field] = shift
        return start

    def image_height(self, field: float, wavelength: float) -> float:
        """The chief ray's, which is positive on the side of the paraxial image."""
        chief = self.trace(field, self._chief_start(field, wavelength), wavelength)
        if chief.failed_at[0]:
            raise FieldError(field, f"the chief ray misses surface {chief.failed_at[0]} or is totally reflected")
        return float(chief.position[0].imag * np.sign(self.scale)) if field else 0.0

    def beam(self, field: float, pupil: Points, wavelength: float) -> tuple[Points, Rays]:
        """Where the rays start for points of the unit disc, with the file's vignetting and ray aiming; and the rays."""
        angles, *columns = np.transpose(self.fields)
        decentre, compression_x, compression_y = (np.interp(field, angles, column) for column in columns)
        pupil = pupil.real * (1 - compression_x) + 1j * (decentre + pupil.imag * (1 - compression_y))
        starts, is_aimed = pupil * self.radius, np.ones(len(pupil), bool)
        if self.prescription.ray_aiming:
            # From the chief ray, since the paraxial pupil's edge may miss a surface.
            starts = self._chief_start(field, wavelength).repeat(len(pupil))
            starts, is_aimed = self._aim(field, pupil * self._stop_radius, starts, wavelength)
        rays = self.trace(field, starts, wavelength)
        is_clear = rays.clearance > 0
        if failed := rays.failed_at[is_clear & (rays.failed_at > 0)].tolist():
            raise FieldError(field, f"rays of the pupil miss surface {min(failed)} or are totally reflected")
        if not is_aimed[is_clear].all():
            raise FieldError(field, "rays cannot be aimed at the edge of the stop")
        rays.direction[~is_aimed] = np.nan
        return starts, rays


class FieldError(ValueError):
    def __init__(self, field: float, cause: str) -> None:
        place = f"at {math.degrees(field):.3g} degrees from the axis" if field else "on the axis"
        super().__init__(f"{place}, {cause}" + ("; give a narrower `field_of_view`" if field else ""))
