# SPDX-License-Identifier: Apache-2.0
"""Refractive indices: of model glasses, and of those in Optiland's database that have exactly the name."""

import functools
from collections.abc import Callable, Mapping
from importlib import resources
from pathlib import Path

import numpy as np
from optiland.materials import MaterialFile

from ._zmx import Glass, ModelGlass, Prescription

#: Of a wavelength in millimetres.
Index = Callable[[float], float]

DATABASE = Path(str(resources.files("optiland.database"))) / "data-nk"
SILICA = "main/SiO2/Malitson.yml"
#: Zemax's names for what the database has under another.
SAME_GLASS = {
    "BK7": "glass/schott/N-BK7.yml",
    "SK16": "glass/schott/N-SK16.yml",
    "CAF2": "main/CaF2/Malitson.yml",
    "SILICA": SILICA,
    "F_SILICA": SILICA,
}
LINES = np.array([587.5618e-6, 486.1327e-6, 656.2725e-6, 435.8343e-6])  # d, F, C and g


@functools.cache
def _files() -> dict[str, dict[str, Path]]:
    """By name, and then by maker."""
    files: dict[str, dict[str, Path]] = {}
    for path in sorted((DATABASE / "glass").rglob("*.yml")):
        files.setdefault(path.stem.upper(), {})[path.relative_to(DATABASE).parts[1].upper()] = path
    return files


def _find(name: str, catalogues: list[str]) -> Path | None:
    """In the first of the catalogues that has it. Without any, it must be one maker's alone."""
    maker, _, name = name.upper().rpartition("/")
    makers = _files().get(name, {})
    catalogues = [maker] if maker else catalogues
    found = [path for catalogue in catalogues for by, path in makers.items() if catalogue.upper().startswith(by)]
    if found or (len(makers) == 1 and not catalogues):
        return (found or list(makers.values()))[0]
    return DATABASE / SAME_GLASS[name] if name in SAME_GLASS and not maker else None


def _similar(name: str) -> str:
    name = name.upper().rpartition("/")[2]
    others = [f"{maker}/{glass}" for glass in (f"N-{name}", name) for maker in _files().get(glass, {})]
    return f" (there is {' or '.join(others)})" if others else ""


def _catalogue_index(name: str, path: Path) -> Index:
    material = MaterialFile(str(path))

    def index(wavelength: float) -> float:
        first, last = (1000 * limit for limit in material.spectral_range() or (0, np.inf))
        if not first - 1e-6 <= wavelength * 1e6 <= last + 1e-6:
            raise ValueError(
                f"the index of {name} is known from {first:g} to {last:g} nm, and not at {wavelength * 1e6:g}; "
                "give other `wavelengths`, or another glass in `glasses`"
            )
        return float(np.ravel(material.n(wavelength * 1000))[0])

    return index


def _model_index(glass: ModelGlass) -> Index:
    """Conrady's formula, through the index, the Abbe number and the partial dispersion of Schott's normal line."""
    if not 1 <= glass.refractive_index < 10 or not np.isfinite(glass.abbe):
        raise ValueError(f"a model glass has the index {glass.refractive_index:g} and the Abbe number {glass.abbe:g}")
    dispersion = (glass.refractive_index - 1) / glass.abbe if glass.abbe else 0
    partial = 0.6438 - 0.001682 * glass.abbe + glass.partial_deviation
    powers = np.array([-1, -3.5])
    _, f, c, g = (LINES[:, None] / LINES[0]) ** powers
    weights = np.linalg.solve([f - c, g - f], [dispersion, partial * dispersion])
    return lambda wavelength: glass.refractive_index + float(weights @ ((wavelength / LINES[0]) ** powers - 1))


def indices_of(prescription: Prescription, replacements: Mapping[str, Glass]) -> list[Index]:
    """Of what lies behind each surface but the image."""
    replacements = {name.upper(): glass for name, glass in replacements.items()}
    glasses = [surface.glass for surface in prescription.surfaces[:-1]]
    if unused := replacements.keys() - (set(glasses) - {"MIRROR"}):
        raise ValueError(f"it has no glass {min(unused)} for `glasses` to replace")
    if glasses[0] == "MIRROR":
        raise ValueError("its object is a mirror")
    known: dict[Glass, Index] = {}
    missing = []
    for written in dict.fromkeys(glass for glass in glasses if glass != "MIRROR"):
        glass = replacements.get(written, written) if isinstance(written, str) else written
        if not isinstance(glass, str):
            known[written] = _model_index(glass)
        elif path := _find(glass, [] if written in replacements else prescription.catalogues):
            known[written] = _catalogue_index(glass, path)
        else:
            missing.append(glass + _similar(glass))
    if missing:
        raise ValueError(
            f"among the catalogues that it lists, Optiland has no exact match for {'; '.join(missing)}; "
            "name another glass for each, or its index and Abbe number, with `glasses`"
        )
    indices: list[Index] = []
    for glass in glasses:
        indices.append(indices[-1] if glass == "MIRROR" else known[glass])
    return indices
