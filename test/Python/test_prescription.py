# SPDX-License-Identifier: Apache-2.0
"""These need Optiland, but for a few no wheel: wrapping/ on PYTHONPATH will do."""

import base64
import json
import math
import re
import shutil
import subprocess
import sys
from pathlib import Path

import itk_optics
import numpy as np
import pytest
from itk_optics._prescription_command import main

pytest.importorskip("optiland")

ROOT = Path(__file__).parents[2]
GREEN = 550e-6
PARABOLA = ["STOP\nCURV -0.005\nCONI -1\nDISZ -100\nGLAS MIRROR 0 0 1.5 40"]
# A stop in front of a plano-convex lens of 100 mm, whose image is at the paraxial focus.
SINGLET = ["STOP\nDISZ 10", "DISZ 3\nGLAS ___BLANK 1 0 1.5 0 0", "CURV -0.02\nDISZ 100"]
TRIPLET = [
    "CURV 0.04542648\nDISZ 3.25896\nGLAS N-SK16 0 0 1.5 40",
    "CURV -0.00229484\nDISZ 6.00755",
    "CURV -0.04501812\nDISZ 0.99997\nGLAS F2 0 0 1.5 40",
    "STOP\nCURV 0.04928069\nDISZ 4.75041",
    "CURV 0.01254963\nDISZ 2.95208\nGLAS N-SK16 0 0 1.5 40",
    "CURV -0.05436163\nDISZ 42.20778",
]


def zmx(surfaces=SINGLET, distance="INFINITY", image="", **lines):
    """A keyword is a line of the header, which None leaves out."""
    header = {"MODE": "SEQ", "NAME": "5 µm", "UNIT": "MM", "ENPD": 10, "GCAT": "SCHOTT", "FTYP": "0 0 2 1 0 0 0"}
    header |= {"YFLN": "0 5 40", "WAVM": "1 0.55 1", "PWAV": 1} | lines
    texts = [f"DISZ {distance}", *surfaces, image]
    blocks = [f"SURF {number}\nCURV 0\nDISZ 0\n{text}" for number, text in enumerate(texts)]
    return "\n".join([f"{key} {value}" for key, value in header.items() if value is not None] + blocks) + "\n"


def singlet_with(lines, surface=2):
    return [text + f"\n{lines}" * (number == surface) for number, text in enumerate(SINGLET, 1)]


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(text, *options, out="lens.json"):
    Path("lens.zmx").write_bytes(text if isinstance(text, bytes) else text.encode("latin-1"))
    return main(["lens.zmx", out, "--heights", "2", "--wavelengths", "550", *options])


def convert(text, *options):
    assert run(text, *options) == 0
    return json.loads(Path("lens.json").read_text())


def half_angle(lens):
    return math.degrees(math.atan(lens["distortion"]["heights_mm"][-1] / lens["focal_length_mm"]))


def edge(lens, table):
    return lens[table]["values"][-1][0]


def psf_of(lens, height):
    """Its samples, and their places outward and across from the chief ray."""
    psf = lens["psfs"]["images"][height][0]
    samples = np.frombuffer(base64.b64decode(psf["samples"]), "<f4").reshape(psf["size"][::-1])
    places = [(np.arange(psf["size"][axis]) - psf["centre"][axis]) * psf["spacing_mm"][axis] for axis in (0, 1)]
    return samples / samples.sum(), *places


def otf(lens, height, frequencies, axis=0):
    samples, *places = psf_of(lens, height)
    return np.exp(-2j * np.pi * np.outer(frequencies, places[axis])) @ samples.sum(axis)


def assert_same(lens, other):
    for key in "focal_length_mm", "working_f_number":
        assert lens[key] == pytest.approx(other[key], rel=1e-4)
    for table in "distortion", "relative_illumination":
        assert edge(lens, table) == pytest.approx(edge(other, table), rel=1e-4)
    assert otf(lens, -1, [10, 30]) == pytest.approx(otf(other, -1, [10, 30]), abs=3e-3)


def by_optiland():
    from optiland.fileio import load_zemax_file
    from optiland.materials import AbbeMaterial, IdealMaterial

    with np.errstate(all="ignore"):
        optic = load_zemax_file("lens.zmx")
    for surface in optic.surfaces:
        if isinstance(surface.material_post, AbbeMaterial):  # it divides by the Abbe number
            surface.material_post = IdealMaterial(1.5)
    return optic


def disc_rays(optic):
    x, y = np.meshgrid(*2 * [np.linspace(-1, 1, 200)])
    x, y = x[np.hypot(x, y) <= 1], y[np.hypot(x, y) <= 1]
    return optic.trace_generic(0 * x, 0 * x + 1, x, y, 0.55)


def test_a_paraboloid_has_the_mtf_of_a_perfect_pupil():
    lens = convert(zmx(PARABOLA, YFLN="0 0.1"))
    sine = 5 / (100 + 25 / 400)
    assert lens["focal_length_mm"] == pytest.approx(100)
    assert lens["working_f_number"] == pytest.approx(10, rel=1e-3)
    s = np.linspace(0, 1, 11)
    perfect = 2 / np.pi * (np.arccos(s) - s * np.sqrt(1 - s**2))
    for axis in 0, 1:
        assert otf(lens, 0, s * 2 * sine / GREEN, axis) == pytest.approx(perfect, abs=4e-3)


@pytest.mark.parametrize("aperture", ["OBSC 0 2.5", "CLAP 2.5 INF"])
def test_an_obscuration_takes_light_and_contrast(aperture):
    lens = convert(zmx([f"{PARABOLA[0]}\n{aperture}"], YFLN="0 0.1"))
    assert lens["working_f_number"] == pytest.approx(10 / math.sqrt(0.75), rel=3e-3)
    x, y = np.meshgrid(*2 * [np.linspace(-1, 1, 1001)])
    ring = (np.hypot(x, y) < 1) & (np.hypot(x, y) > 0.5)
    overlaps = [(ring[:, shift:] & ring[:, :-shift]).sum() / ring.sum() for shift in (100, 300, 700)]
    assert otf(lens, 0, np.array([0.1, 0.3, 0.7]) / (10 * GREEN)) == pytest.approx(overlaps, abs=0.01)


def test_a_triplet_agrees_with_optiland():
    from optiland.psf import HuygensPSF

    lens, optic = convert(zmx(TRIPLET, YFLN="0 20")), by_optiland()
    chief = optic.trace_generic(0.0, 1.0, 0.0, 0.0, 0.55).y[0]
    assert lens["focal_length_mm"] == pytest.approx(optic.paraxial.f2(), rel=1e-8)
    assert edge(lens, "distortion") == pytest.approx(chief, rel=1e-8)
    huygens = np.asarray(HuygensPSF(optic, (0, 1), 0.55, num_rays=64, image_size=96, pixel_pitch=1.3e-3).psf)
    frequencies = np.array([10, 20, 40, 80])
    waves = np.exp(-2j * np.pi * np.outer(frequencies, np.arange(96) * 1.3e-3))
    for axis in 0, 1:
        expected = abs(waves @ huygens.sum(1 - axis)) / huygens.sum()
        assert abs(otf(lens, 1, frequencies, axis)) == pytest.approx(expected, abs=0.025)


@pytest.mark.parametrize("surfaces", [PARABOLA, SINGLET], ids=["mirror", "lens"])
def test_a_wide_psf_lies_where_the_rays_do(surfaces):
    lens, optic = convert(zmx(surfaces, ENPD=24, YFLN="0 4")), by_optiland()
    rays = disc_rays(optic)
    outward = abs(rays.y) - edge(lens, "distortion")
    samples, along, across = psf_of(lens, 1)
    assert np.ptp(outward) > 50 * GREEN * lens["working_f_number"]
    assert samples.sum(0) @ along == pytest.approx(outward.mean(), rel=0.03)
    assert samples.sum(1) @ across == pytest.approx(0, abs=1e-5)
    assert math.sqrt(samples.sum(0) @ along**2) == pytest.approx(np.sqrt(np.mean(outward**2)), rel=0.03)
    assert math.sqrt(samples.sum(1) @ across**2) == pytest.approx(rays.x.std(), abs=2e-3)  # with diffraction


def test_outward_is_away_from_the_axis_in_an_upright_image():
    # The second mirror of a Gregorian telescope, which leaves the coma of a paraboloid.
    gregorian = [PARABOLA[0].replace("-100", "-125"), "CURV 0.025\nCONI -0.36\nDISZ 100\nGLAS MIRROR"]
    lens, optic = convert(zmx(gregorian, ENPD=40, YFLN="0 0.2")), by_optiland()
    samples, along, _ = psf_of(lens, 1)
    assert lens["focal_length_mm"] == pytest.approx(400)
    assert samples.sum(0) @ along == pytest.approx(abs(disc_rays(optic).y).mean() - edge(lens, "distortion"), rel=0.05)


def test_illumination_follows_the_cosine_law():
    # With the stop in front, an even scene gives cos^4 over the local change of area.
    lens = convert(zmx(ENPD=1, YFLN="0 20"))
    ideal, real = lens["distortion"]["heights_mm"], np.ravel(lens["distortion"]["values"])
    area = real[-1] / ideal[-1] * np.gradient(real, ideal, edge_order=2)[-1]
    assert edge(lens, "relative_illumination") == pytest.approx(math.cos(math.radians(20)) ** 4 / area, rel=2e-3)
    mirror = convert(zmx(PARABOLA, ENPD=1, YFLN="0 20"))
    assert edge(mirror, "distortion") == pytest.approx(100 * math.tan(math.radians(20)))
    assert edge(mirror, "relative_illumination") == pytest.approx(math.cos(math.radians(20)) ** 4, rel=2e-3)


def test_vignetting_by_factors_and_by_apertures():
    mirror = {"surfaces": PARABOLA, "YFLN": "0 -1"}
    lens = convert(zmx(**mirror, VCXN="0 0.1", VCYN="0 0.5", VDYN="0 0.2"))
    assert edge(lens, "relative_illumination") == pytest.approx(0.45, rel=5e-3)
    # Two discs, a radius apart.
    hood = f"DISZ {5 / math.tan(math.radians(1))}\nFLAP 0 5\nDIAM 5 "
    lens = convert(zmx([hood + "1", *PARABOLA], YFLN="0 1"))
    assert edge(lens, "relative_illumination") == pytest.approx(2 / 3 - math.sqrt(3) / 2 / math.pi, rel=5e-3)
    assert edge(convert(zmx([hood + "0", *PARABOLA], YFLN="0 1")), "relative_illumination") > 0.99


@pytest.mark.parametrize("aiming", [1, 2])
def test_ray_aiming_finds_the_middle_of_the_stop(aiming):
    lens, optic = convert(zmx(TRIPLET, YFLN="0 20", RAIM=f"0 {aiming}")), by_optiland()
    pupil = np.linspace(-0.2, 0.2, 201)
    rays = optic.trace_generic(0 * pupil, 0 * pupil + 1, 0 * pupil, pupil, 0.55)
    assert edge(lens, "distortion") == pytest.approx(np.interp(0, optic.surfaces.y[4], rays.y), abs=1e-6)
    assert edge(lens, "distortion") != pytest.approx(rays.y[100], abs=1e-4)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-8-sig", "cp1252"])
def test_encodings(encoding):
    assert_same(convert(zmx().replace("\n", "\r\n").encode(encoding)), convert(zmx()))


@pytest.mark.parametrize(("unit", "mm"), [("IN", 25.4), ("CM", 10), ("METER", 1000)])
def test_units(unit, mm):
    def text(unit, mm):
        back = f"TYPE EVENASPH\nCURV {-0.02 * mm}\nPARM 2 {2e-6 * mm**3}\nDISZ {100 / mm}\nCLAP 0 {5.5 / mm}"
        surfaces = [f"STOP\nDISZ {10 / mm}", f"DISZ {3 / mm}\nGLAS ___BLANK 1 0 1.5 0", back]
        return zmx(surfaces, UNIT=unit, ENPD=10 / mm, FTYP="2 0 2 1", YFLN=f"0 {8 / mm}")

    assert_same(convert(text(unit, mm)), convert(text("MM", 1)))


@pytest.mark.parametrize(
    "asphere",
    [
        "TYPE ODDASPHE\nPARM 4 2e-6",
        "TYPE XASPHERE\nXDAT 1 2\nXDAT 2 10\nXDAT 3 0\nXDAT 4 0.02\nXDAT 5 9",
        "TYPE XOSPHERE\nXDAT 1 4\nXDAT 2 10\nXDAT 6 0.02",
    ],
)
def test_kinds_of_asphere(asphere):
    even = convert(zmx(singlet_with("TYPE EVENASPH\nPARM 2 2e-6", 3)))
    assert edge(even, "distortion") == pytest.approx(by_optiland().trace_generic(0.0, 1.0, 0.0, 0.0, 0.55).y[0])
    assert_same(convert(zmx(singlet_with(asphere, 3))), even)


def test_a_stop_behind_the_vertex_of_a_conic():
    lens = ["CURV 0.02\nCONI -1\nDISZ 3\nGLAS ___BLANK 1 0 1.5 0", "DISZ 98"]
    assert_same(convert(zmx(["STOP\nDISZ -1e-4", *lens])), convert(zmx([f"STOP\n{lens[0]}", lens[1]])))


@pytest.mark.parametrize("lines", [{"FNUM": "10 0"}, {"FNUM": "10 1"}, {"FLOA": ""}])
def test_kinds_of_aperture(lines):
    assert_same(convert(zmx(singlet_with("DIAM 5 1", 1), ENPD=None, **lines)), convert(zmx()))


def test_kinds_of_field():
    assert half_angle(convert(zmx())) == pytest.approx(5)  # the third is not in use
    assert half_angle(convert(zmx(FTYP="0", YFLN=None, YFLD="0 -3", WAVM=None, WAVL="0.55 0.6"))) == pytest.approx(3)
    assert half_angle(convert(zmx(XFLN="0 3", YFLN="0 4"))) == pytest.approx(5, abs=0.01)
    assert convert(zmx(FTYP="2 0 2 1", YFLN="0 12"))["distortion"]["heights_mm"][-1] == pytest.approx(12)
    assert edge(convert(zmx(FTYP="3 0 2 1", YFLN="0 12")), "distortion") == pytest.approx(12)


def test_a_finite_object():
    # An ellipsoid images one focus on the other without aberration.
    ellipsoid = [f"STOP\nCURV {-1 / 150}\nCONI -0.25\nDISZ -100\nGLAS MIRROR"]
    lens = convert(zmx(ellipsoid, 300, FTYP="1 0 2 1", YFLN="0 3", ENPD=None, OBNA="0.02 0"))
    assert lens["magnification"] == pytest.approx(-1 / 3)
    assert lens["focal_length_mm"] == pytest.approx(100)
    assert lens["distortion"]["heights_mm"][-1] == pytest.approx(1) == edge(lens, "distortion")
    assert lens["working_f_number"] == pytest.approx(1 / 0.12, rel=2e-3)
    assert otf(lens, 0, [0.06 / GREEN]) == pytest.approx(2 / 3 - math.sqrt(3) / 2 / math.pi, abs=4e-3)


def indices(glass, wavelengths, *options, **lines):
    """From the height at which a thick plate in front of the stop leaves the chief ray of a mirror behind it."""
    surfaces = [f"STOP\nDISZ 10\nGLAS {glass}", PARABOLA[0].removeprefix("STOP\n")]
    lens = convert(zmx(surfaces, ENPD=1, YFLN="0 0.01", **lines), "--wavelengths", wavelengths, *options)
    return 100 * math.tan(math.radians(0.01)) / np.array(lens["distortion"]["values"][-1])


def test_model_glasses():
    lines = "435.8343,486.1327,587.5618,656.2725"
    assert indices("___BLANK 1 0 1.6 0 0", lines) == pytest.approx(1.6, abs=1e-7)
    g, f, d, c = indices("F2 1 0 1.5168 64.17 -0.0009", lines)
    assert (d, (d - 1) / (f - c)) == pytest.approx((1.5168, 64.17), rel=1e-5)
    assert [g, f, d, c] == pytest.approx(indices("N-BK7", lines), abs=1e-5)


def test_a_glass_is_that_of_the_first_catalogue_to_have_it():
    assert indices("F2", "587.56", GCAT="OHARA SCHOTT CDGM") == pytest.approx(1.62004, abs=1e-5)
    assert indices("F2", "587.56", GCAT="CDGM SCHOTT") == pytest.approx(1.61293, abs=1e-4)
    assert indices("F_SILICA", "587.56") == pytest.approx(1.45846, abs=1e-5)


@pytest.mark.parametrize(("other", "index"), [("n-bk7", 1.5168), ("SCHOTT/F2", 1.62004), ("1.531,56", 1.531)])
def test_a_glass_is_replaced(other, index):
    assert indices("Resin", "587.56", "--glass", f"resin={other}") == pytest.approx(index, abs=1e-5)


def test_wavelengths():
    def of(text, *options):
        Path("lens.zmx").write_text(text)
        assert main(["lens.zmx", "lens.json", "--heights", "2", *options]) == 0
        return json.loads(Path("lens.json").read_text())["psfs"]["wavelengths_nm"]

    assert of(zmx()) == [400, 450, 500, 550, 600, 650, 700]
    assert of(zmx(FTYP="0 0 2 2", WAVM="1 0.94 1\nWAVM 2 0.85 1\nWAVM 3 0.55 1")) == [850, 940]
    assert (
        of(zmx(), "--wavelengths", "500:50:600") == of(zmx(), "--wavelengths", "600,500nm,550,550") == [500, 550, 600]
    )


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (zmx(YFLN="0 0"), "", "only the axial field.*--fov"),
        (zmx(MODE="NSC"), "", "non-sequential"),
        ("", "", "not a .zmx file"),
        (bytes(range(256)), "", "not a .zmx file"),
        (zmx(UNIT="FEET"), "", "unit, FEET"),
        (zmx(singlet_with("CURV nan")), "", "line 'CURV nan' of surface 2"),
        (zmx(singlet_with("DISZ")), "", "line 'DISZ' of surface 2"),
        (zmx(singlet_with("TYPE BINARY_2")), "", "surface 2 is of type BINARY_2"),
        (zmx(singlet_with("TYPE ODDASPHE\nPARM 1 0.1")), "", "cone"),
        (zmx(singlet_with("SCBD 1 0 0 0 0.1 0 0 0")), "", "tilted or decentred"),
        (zmx(singlet_with("SQAP 3 4")), "", "not round"),
        (zmx(singlet_with("CLAP 0 4\nOBDC 0 1")), "", "not round"),
        (zmx(singlet_with("GLAS N-BK")), "", "no exact match for N-BK;.*--glass"),
        (zmx(singlet_with("GLAS SK4 0 0 1.6 58")), "", "SK4 .there is SCHOTT/N-SK4 or HIKARI/SK4"),
        (zmx(singlet_with("GLAS F2"), GCAT=None), "", "no exact match for F2"),
        (zmx(singlet_with("GLAS N-BK7 4 0")), "", "offset"),
        (zmx(singlet_with("GLAS ___BLANK 1 0 0 0")), "", "model glass has the index 0"),
        (zmx(singlet_with("GLAS N-BK7")), "--wavelengths 3000", "N-BK7 is known from 300 to 2500 nm"),
        (zmx(), "--glass F2=N-F2", "no glass F2"),
        (zmx(ENVD="20 0 1"), "", "environment"),
        (zmx(FTYP="0 0 2 1 0 0 1"), "", "afocal"),
        (zmx(singlet_with("CURV 0", 3)), "", "afocal"),
        (zmx(singlet_with("DISZ 60", 3)), "", "40 mm from the focus"),
        (zmx(FTYP="1 1 2 1"), "", "telecentric"),
        (zmx(FTYP="1 0 2 1"), "", "heights of an object at infinity"),
        (zmx(FTYP="3 0 2 1", YFLN="0 900"), "", "chief ray"),
        (zmx(YFLN="0 95"), "", "90 degrees"),
        (zmx(image="CURV -0.01"), "", "image surface is curved"),
        (zmx(SINGLET[1:]), "", "one stop"),
        (zmx(ENPD=0), "", "no aperture"),
        (zmx(ENPD=None, OBNA="0.1 0"), "", "no pupil"),
        (zmx(VDXN="0 0.1"), "", "vignetting factors"),
        (zmx(ENPD=90), "", "on the axis, rays of the pupil miss surface 3"),
        (zmx(ENPD=40), "", "on the axis, the PSF at 550 nm is .* too wide"),
        (zmx(), "--fov 170", "degrees from the axis, the image folds back.*narrower --fov"),
        (zmx(["STOP\nDISZ 90", "CURV -0.1\nDISZ 1", *SINGLET[1:]]), "--fov 20", "the chief ray misses surface 2"),
        (zmx(singlet_with("CLAP 0 2", 3)), "--fov 50", "no light"),
        (zmx(), "--fov 180", "--fov must lie between"),
        (zmx(), "--fov nan", "--fov must lie between"),
        (zmx(), "--aspect 3:0", "--aspect"),
        (zmx(), "--heights 1", "--heights"),
        (zmx(), "--wavelengths 0.55", "--wavelengths must lie between"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 70 else "",
)
def test_refusals_name_their_cause(text, options, cause, capsys):
    assert run(text, *options.split()) == 1
    assert re.fullmatch(f"itk-optics-prescription: .*{cause}.*\n", capsys.readouterr().err)
    assert [path.name for path in Path().iterdir()] == ["lens.zmx"]


def test_what_is_left_out_is_told(capsys):
    convert(zmx(image="MNUM 3 2", GFAC="1 1"))
    assert re.fullmatch(".*warning: of 3 configurations.*\n.*warning: the apodization.*\n", capsys.readouterr().err)


def test_files_are_kept(capsys):
    Path("link.json").symlink_to("lens.zmx")
    Path("notes.json").write_text("{}")
    for out in "lens.zmx", "link.json", "lens.txt", "absent/lens.json":
        assert run(zmx(), "--overwrite", out=out) == 1
        assert "cannot write" in capsys.readouterr().err
    assert Path("lens.zmx").read_text("latin-1") == zmx()
    assert run(zmx(), out="notes.json") == 1 and Path("notes.json").read_text() == "{}"
    assert run(zmx(), "--overwrite", out="notes.json") == 0
    whole = Path("notes.json").read_text()
    assert run(zmx(ENPD=90), out="notes.json") == 1 and Path("notes.json").read_text() == whole
    assert main(["absent.zmx", "lens.json"]) == 1
    assert "absent.zmx: No such file" in capsys.readouterr().err


def test_without_optiland_it_says_what_to_install():
    Path("lens.zmx").write_text(zmx())
    entry = re.search(r'itk-optics-prescription = "(.*):(.*)"', (ROOT / "pyproject.toml").read_text())
    code = f"import sys; sys.modules['optiland'] = None; import {entry[1]} as command; sys.exit(command.{entry[2]}())"
    result = subprocess.run([sys.executable, "-c", code, "lens.zmx", "lens.json"], capture_output=True, text=True)
    assert result.returncode == 1
    assert re.fullmatch(r".*pip install 'itk-optics\[prescription]'\n", result.stderr)


@pytest.mark.skipif(not shutil.which("itk-optics"), reason="itk-optics is not on the path")
class TestWithTheProgram:
    def camera(self, shape, fov, point=(0, 0)):
        scene = np.zeros((1, *shape), np.float32)
        scene[0][point] = 1e16
        np.save("scene.npy", scene)
        command = f"itk-optics camera scene.npy image.npy --lens lens.json --wavelengths 550 --backend cpu --fov {fov}"
        return subprocess.run(command.split()).returncode

    def test_the_same_field_of_view_fits(self, capsys):
        convert(zmx(YFLN="0 0"), "--fov", "8")
        assert self.camera((600, 600), 8) == 0 != self.camera((600, 600), 8.1)
        widest = float(re.search(r"up to 8 at 1:1.* ([\d.]+) at 3:2", capsys.readouterr().out)[1])
        assert self.camera((400, 600), widest) == 0 != self.camera((400, 600), widest + 0.1)
        convert(zmx(), "--fov", "8", "--aspect", "2:3")
        assert self.camera((600, 400), 8) == 0 != self.camera((600, 400), 8.1)

    def test_a_paraboloid_flares_outward(self):
        convert(zmx(PARABOLA, ENPD=40), "--fov", "1", "--heights", "5")
        assert self.camera((401, 401), 1, point=(50, 200)) == 0
        rows = np.load("image.npy").squeeze().sum(1)
        # The centroid of coma lies at height / (16 N^2) from the chief ray.
        assert 50 - rows @ np.arange(401) / rows.sum() == pytest.approx(150 / (16 * 2.5**2), rel=0.05)


def test_the_function_gives_a_lens_for_the_workflow():
    itk = pytest.importorskip("itk")
    Path("lens.zmx").write_text(zmx(YFLN="0 0"))
    with pytest.raises(ValueError, match="field_of_view"):
        itk_optics.lens_from_prescription("lens.zmx")
    options = {"field_of_view": 0.1, "wavelengths": np.array([GREEN])}
    lens = itk_optics.lens_from_prescription("lens.zmx", heights=2, **options)
    assert lens.GetFieldHeight() == pytest.approx(100 * math.tan(0.05) * math.sqrt(2))
    image = itk.camera_workflow(np.full((1, 64, 64), 1e16, np.float32), lens=lens, **options)
    assert image[0, 32, 32] == pytest.approx(1e16 * math.pi / 400, rel=0.01)


def test_the_example():
    pytest.importorskip("itk")
    script = ROOT / "examples/lens_from_prescription.py"
    subprocess.run([sys.executable, script, "gauss.json", "--heights", "2"], check=True)
    assert json.loads(Path("gauss.json").read_text())["focal_length_mm"] == pytest.approx(100, abs=0.01)
