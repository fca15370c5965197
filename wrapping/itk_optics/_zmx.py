# SPDX-License-Identifier: Apache-2.0
"""Reads a Zemax file of a rotationally symmetric lens, and refuses any other.

Optiland's own reader passes over units, obscurations and tilts, and takes a glass for another of a similar name.
"""

import codecs
import math
import warnings
from dataclasses import dataclass
from typing import Literal, NamedTuple

UNITS = {"MM": 1.0, "CM": 10.0, "IN": 25.4, "METER": 1000.0}
FIELD_KINDS = ("angle", "object height", "paraxial image height", "real image height")
OTHER_APERTURES = {"SQAP", "SQOB", "ELAP", "ELOB", "SPID", "UDAD", "USAP", "USOB"}
INFINITY = 1e10  # Zemax's, in lens units

Aperture = Literal["entrance radius", "stop radius", "f-number", "working f-number", "object NA", "object cone angle"]


class ModelGlass(NamedTuple):
    refractive_index: float
    abbe: float
    partial_deviation: float = 0.0


#: A name, which may be MIRROR, or numbers.
Glass = str | ModelGlass
AIR = ModelGlass(1.0, 0.0)


@dataclass(frozen=True)
class Surface:
    curvature: float
    conic: float
    terms: dict[int, float]  # of the sag, by the power of the radius
    thickness: float
    glass: Glass
    clear: tuple[float, float] | None  # the radii between which light passes
    obscured: tuple[float, float] | None


class Field(NamedTuple):
    """A point in the plane of y, and its vignetting factors."""

    value: float
    decentre_y: float
    compression_x: float
    compression_y: float


@dataclass(frozen=True)
class Prescription:
    """In millimetres and radians. The first surface is the object, and the last the image."""

    surfaces: list[Surface]
    stop: int
    aperture: tuple[Aperture, float]
    ray_aiming: int  # 0 at the paraxial entrance pupil; 1 at the stop, of its paraxial radius; 2 of its real one
    field_kind: str
    fields: list[Field]
    wavelengths: list[float]
    primary_wavelength: float
    catalogues: list[str]


class Lines:
    """Those of the header or of one surface, by their first word."""

    def __init__(self, place: str) -> None:
        self.place = place
        self.rows: dict[str, list[list[str]]] = {}

    def __contains__(self, key: str) -> bool:
        return key in self.rows

    def words(self, key: str) -> list[str]:
        return self.rows.get(key, [[]])[-1]

    def word(self, key: str, default: str) -> str:
        return (self.words(key) or [default])[0].upper()

    def parse(self, key: str, words: list[str], index: int) -> float:
        """INFINITY becomes a large number."""
        try:
            value = float(words[index].replace(",", "."))
        except (ValueError, IndexError):
            value = math.nan
        if math.isnan(value):
            raise ValueError(f"cannot read the line '{' '.join([key, *words])[:60]}' of {self.place}")
        return min(max(value, -1e100), 1e100)

    def number(self, key: str, index: int = 0) -> float:
        """Zero if the line is absent, or leaves out this later column."""
        words = self.words(key)
        return self.parse(key, words, index) if key in self and index < max(len(words), 1) else 0.0

    def numbers(self, key: str) -> list[float]:
        return [self.number(key, index) for index in range(len(self.words(key)))]

    def numbered(self, key: str) -> dict[int, float]:
        return {int(self.parse(key, row, 0)): self.parse(key, row, 1) for row in self.rows.get(key, [])}


def _sections(content: bytes) -> tuple[Lines, list[Lines]]:
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or content[1:2] == b"\0":
        text = content.decode("utf-16", "replace")
    else:
        text = content.removeprefix(codecs.BOM_UTF8).decode("latin-1")
    header = Lines("the header")
    surfaces: list[Lines] = []
    for key, *words in filter(None, map(str.split, text.replace("\r", "\n").split("\n"))):
        if key == "SURF":
            surfaces.append(Lines(f"surface {len(surfaces)}"))
        (surfaces[-1] if surfaces and key != "MNUM" else header).rows.setdefault(key, []).append(words)
    return header, surfaces


def _terms(lines: Lines, unit: float) -> dict[int, float]:
    kind = lines.word("TYPE", "STANDARD")
    step = 2 if kind in ("EVENASPH", "XASPHERE") else 1
    if kind == "STANDARD":
        return {}
    if kind in ("EVENASPH", "ODDASPHE"):
        radius, values = 1.0, {term: value for term, value in lines.numbered("PARM").items() if 1 <= term <= 8}
    elif kind in ("XASPHERE", "XOSPHERE"):
        extra = lines.numbered("XDAT")
        radius = extra.get(2, 0)
        values = {row - 2: value for row, value in extra.items() if 1 <= row - 2 <= extra.get(1, 0)}
    else:
        raise ValueError(f"{lines.place} is of type {kind}; only standard surfaces and even or odd aspheres are traced")
    terms = {step * term: value for term, value in values.items() if value}
    if 1 in terms:
        raise ValueError(f"{lines.place} is a cone at its vertex, so the lens has no focal length")
    if terms and radius <= 0:
        raise ValueError(f"{lines.place} has no normalisation radius")
    return {power: value * unit / (radius * unit) ** power for power, value in terms.items()}


def _glass(lines: Lines, earlier: list[Surface]) -> Glass:
    name, solve, source = lines.word("GLAS", ""), lines.number("GLAS", 1), int(lines.number("GLAS", 2))
    if name in ("", "MIRROR"):
        return name or AIR
    if solve == 2 and 0 <= source < len(earlier):
        return earlier[source].glass
    if solve == 4:
        raise ValueError(f"the glass of {lines.place} has an offset solve, which is not supported")
    # Beside a catalogue's glass the numbers are left over from an earlier one.
    if solve == 1 or name == "___BLANK":
        return ModelGlass(*(lines.number("GLAS", column) for column in (3, 4, 5)))
    return name


def _surface(lines: Lines, unit: float, earlier: list[Surface], is_end: bool) -> Surface:
    def ring(key: str) -> tuple[float, float] | None:
        return (lines.number(key) * unit, lines.number(key, 1) * unit) if key in lines and not is_end else None

    terms = _terms(lines, unit)
    if any(lines.parse("SCBD", row, at) for row in lines.rows.get("SCBD", []) for at in range(3, len(row))):
        raise ValueError(f"{lines.place} is tilted or decentred, but a lens must be rotationally symmetric")
    if not is_end and (any(lines.numbers("OBDC")) or OTHER_APERTURES & lines.rows.keys()):
        raise ValueError(f"the aperture of {lines.place} is not round and centred, as a lens's must be")
    # A floating aperture is the semi-diameter, which stops no ray if it is automatic.
    floating = lines.number("DIAM") * bool(lines.number("DIAM", 1)) if "DIAM" in lines else lines.number("FLAP", 1)
    thickness = lines.number("DISZ")
    if abs(thickness) >= INFINITY and not is_end:
        raise ValueError(f"the thickness of {lines.place} is infinite")
    return Surface(
        curvature=lines.number("CURV") / unit,
        conic=lines.number("CONI"),
        terms=terms,
        thickness=thickness * unit if abs(thickness) < INFINITY else math.inf,
        glass=_glass(lines, earlier),
        clear=ring("CLAP") or ((0, floating * unit) if "FLAP" in lines and floating > 0 and not is_end else None),
        obscured=ring("OBSC"),
    )


def _aperture(header: Lines, stop: Lines, unit: float) -> tuple[Aperture, float]:
    if "FLOA" in header:
        return "stop radius", stop.number("DIAM") * unit
    if "FNUM" in header:
        return "working f-number" if header.number("FNUM", 1) else "f-number", header.number("FNUM")
    if header.number("OBNA", 1):
        return "object cone angle", math.radians(header.number("OBNA"))
    if "OBNA" in header:
        return "object NA", header.number("OBNA")
    return "entrance radius", header.number("ENPD") * unit / 2


def _fields(header: Lines, scale: float) -> list[Field]:
    x_key, y_key = ("XFLN", "YFLN") if "YFLN" in header or "XFLN" in header else ("XFLD", "YFLD")
    listed = max(len(header.words(x_key)), len(header.words(y_key)), 1)
    keys = x_key, y_key, "VDXN", "VANN", "VDYN", "VCXN", "VCYN"
    rows = [[header.number(key, at) for key in keys] for at in range(listed)][: int(header.number("FTYP", 2)) or None]
    if any(any(row[2:]) for row in rows) and any(row[0] or row[2] or row[3] for row in rows):
        raise ValueError("its vignetting factors are not those of fields along y; clear them, and use apertures")
    fields = []
    for x, y, _, _, *factors in rows:
        value = math.hypot(x, y) * scale
        if header.number("FTYP") == 0 and x and y:
            value = math.atan(math.hypot(math.tan(x * scale), math.tan(y * scale)))
        fields.append(Field(math.copysign(value, y), *factors))
    return fields


def _wavelengths(header: Lines) -> tuple[list[float], float]:
    slots = header.numbered("WAVM") or dict(enumerate(header.numbers("WAVL"), 1))
    count = header.number("FTYP", 3) or math.inf
    used = {slot: micrometres / 1000 for slot, micrometres in slots.items() if slot <= count and micrometres > 0}
    primary = int(header.number("PWAV")) or 1
    if primary not in used:
        raise ValueError("it has no primary wavelength")
    return sorted(set(used.values())), used[primary]


def _check_system(header: Lines) -> None:
    if header.number("FTYP", 6):
        raise ValueError("it is afocal, so it forms no image on a sensor")
    if header.number("FTYP", 1):
        raise ValueError("its object space is telecentric, so it has no angle of view")
    if header.number("FTYP") not in range(len(FIELD_KINDS)):
        raise ValueError("its fields are not angles, object heights or image heights")
    if header.number("ENVD", 2) and header.numbers("ENVD")[:2] != [20, 1]:
        raise ValueError("its indices are adjusted to an environment other than 20 C and 1 atm, which is not supported")
    if header.number("MNUM") > 1:
        warnings.warn(f"of {header.number('MNUM'):g} configurations, the one that was saved is used", stacklevel=6)
    if header.number("GFAC", 1):
        warnings.warn("the apodization is left out, since a scene fills the pupil evenly", stacklevel=6)


def parse_zmx(content: bytes) -> Prescription:
    header, sections = _sections(content)
    if header.word("MODE", "SEQ") != "SEQ":
        raise ValueError("it is non-sequential")
    if len(sections) < 3:
        raise ValueError("it is not a .zmx file with an object, a lens and an image; save a .zos or .zar as .zmx")
    if (unit := UNITS.get(header.word("UNIT", "MM"))) is None:
        raise ValueError(f"its unit, {header.words('UNIT')[0]}, is not one of {', '.join(UNITS)}")
    surfaces: list[Surface] = []
    for lines in sections:
        surfaces.append(_surface(lines, unit, surfaces, is_end=lines in (sections[0], sections[-1])))
    _check_system(header)
    for name, end in ("image", surfaces[-1]), ("object", surfaces[0]):
        if (end.curvature or end.terms) and (name == "image" or math.isfinite(end.thickness)):
            raise ValueError(f"its {name} surface is curved, but scenes and sensors are flat")
    stops = [index for index, lines in enumerate(sections[1:-1], 1) if "STOP" in lines]
    if len(stops) != 1:
        raise ValueError("it does not have one stop between its object and its image")
    aperture = _aperture(header, sections[stops[0]], unit)
    if aperture[1] <= 0:
        raise ValueError(f"it has no aperture: its {aperture[0]} is {aperture[1]:g}")
    kind = FIELD_KINDS[int(header.number("FTYP"))]
    wavelengths, primary = _wavelengths(header)
    return Prescription(
        surfaces=surfaces,
        stop=stops[0],
        aperture=aperture,
        ray_aiming=int(header.number("RAIM", 1)),
        field_kind=kind,
        fields=_fields(header, math.pi / 180 if kind == "angle" else unit),
        wavelengths=wavelengths,
        primary_wavelength=primary,
        catalogues=header.words("GCAT"),
    )
