# SPDX-License-Identifier: Apache-2.0
"""Small files, nearly all of them sound, from which the fuzzer starts."""

import gzip
import struct
import zlib

CUT = b"\n-8<-\n"  # between the files of one input
PIXELS = bytes(range(192))
NOTES = b"wavelengths_nm=500 600\nvalue_unit=rad\nframe_interval_s=0.5\nslices_per_frame=1\nframe_times_s=0 1\n"


def tiff(text: bytes, pages: int = 2, more: dict[int, int] | None = None) -> bytes:
    """Pages of 6 x 4 pixels. `more` has further tags, each with one number."""
    start = 8 + len(text) + 1
    numbers = {256: 6, 257: 4, 258: 16, 259: 1, 262: 1, 273: start, 277: 1, 278: 4, 279: 48} | (more or {})
    entries = {tag: struct.pack("<HHII", tag, 4, 1, value) for tag, value in numbers.items()}
    entries[270] = struct.pack("<HHII", 270, 2, len(text) + 1, 8)
    directory = struct.pack("<H", len(entries)) + b"".join(entries[tag] for tag in sorted(entries))
    links = [start + len(PIXELS) + page * (len(directory) + 4) for page in range(pages)] + [0]
    head = struct.pack("<2sHI", b"II", 42, links[0]) + text + b"\0" + PIXELS
    return head + b"".join(directory + struct.pack("<I", link) for link in links[1:])


def bmp(bits: int, compression: int, rest: bytes) -> bytes:
    palette = PIXELS[:16]
    info = struct.pack("<IiiHHIIiiII", 40, 6, 4, 1, bits, compression, len(rest), 0, 0, 4, 0)
    return struct.pack("<2sIII", b"BM", 70 + len(rest), 0, 70) + info + palette + rest


def png(bits: int, colour: int, row: int) -> bytes:
    header = struct.pack(">II5B", 6, 4, bits, colour, 0, 0, 0)
    parts = b"IHDR" + header, b"PLTE" + PIXELS[:12], b"IDAT" + zlib.compress(bytes(4 * row + 4)), b"IEND"
    chunks = (struct.pack(">I", len(part) - 4) + part + struct.pack(">I", zlib.crc32(part)) for part in parts)
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunks)


def npy(kind: bytes, order: bytes) -> bytes:
    header = b"{'descr': '%s', 'fortran_order': %s, 'shape': (2, 2, 6), }\n" % (kind, order)
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header + PIXELS


def nifti(intent: int, magic: bytes) -> bytes:
    header = bytearray(352)
    struct.pack_into(
        "<i36x8h12x3h2x8f3f3xB", header, 0, 348, 5, 4, 3, 2, 2, 2, 1, 1, intent, 4, 16, *[1.0] * 8, 480, 2, 1, 10
    )
    struct.pack_into("<2h24x12f16x4sB", header, 252, 1, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, magic, 1)
    return bytes(header) + struct.pack("<2i120s", 128, 6, NOTES) + PIXELS


def second_nifti() -> bytes:
    fields = struct.pack("<i8s2h8q24x8dq", 540, b"n+2\0\r\n\x1a\n", 32, 64, 3, 4, 3, 2, 1, 1, 1, 1, *[1.0] * 8, 544)
    return fields.ljust(544, b"\0") + PIXELS


def fits(first: str, cards: str) -> bytes:
    pairs = f"{first} BITPIX=16 NAXIS=3 NAXIS1=6 NAXIS2=4 NAXIS3=2 {cards}".split()
    text = "".join("{:8}= {:>20}".format(*pair.split("=")).ljust(80) for pair in pairs)
    return (text + "END").ljust(2880).encode() + PIXELS


OME = b"""<OME UUID="a"><Image><Pixels DimensionOrder="XYCZT" SizeZ="1" SizeC="2" SizeT="2" PhysicalSizeX="0.5"
PhysicalSizeXUnit="nm" TimeIncrement="2"><TiffData IFD="0" PlaneCount="2"><UUID FileName="a">a</UUID></TiffData>
<TiffData FirstT="1" FirstC="0" FirstZ="0" IFD="2"/></Pixels></Image></OME>"""
NRRD = b"""NRRD0004\ntype: short\ndimension: 4\nsizes: 2 6 4 2\nkinds: list domain domain domain\nendian: little
space: left-posterior-superior\nspace directions: none (1,0,0) (0,1,0) (0,0,2)\nspace origin: (0,0,0)
space units: "um" "um" "um"\nfits_card_00000:=|A\nslices_per_frame:=2\n"""
META = b"NDims = 3\nDimSize = 6 4 4\nElementSpacing = 1 1 2\nElementType = MET_SHORT\nwavelengths_nm = 500 600\n"
ENVI = b"""ENVI\nsamples = 4\nlines = 3\nbands = 2\nheader offset = 0\nbyte order = 1\nwavelength = {500,\n600}
wavelength units = nm\nbbl = {1, 0}\ndata gain values = {1, 2}\ndata ignore value = 3\nreflectance scale factor = 2\n"""
ROWS = b"0 1 0\n1 4 1\n0 1 0\n"
ZEMAX = b"""Listing of FFT PSF Data\n0.5500 um at 0.0000 (deg).\nData spacing is 0.500 um.\nData area is 1.500 um wide.
Image grid size: 3 by 3\nCenter point is: row 2, column 2\nValues are normalized\n"""
EXPORT = b"""psfSpacing=0.0005;\nwave=500:10:500;\nimgHeightNum=2;\nimgHeightMax=2;
baseLensFileName='L';efl=5;fnumber=2;fov=20\n"""
LENS = b"""{"format": "itk-optics-lens", "version": 1, "focal_length_mm": 2, "working_f_number": 5, "magnification": 0,
"distortion": {"heights_mm": [0, 1], "wavelengths_nm": [400, 700], "values": [[0, 0], [0.92, 0.93]]},
"transmittance": {"wavelengths_nm": [400, 700], "values": [0.8, 0.9]},
"psfs": {"heights_mm": [0], "wavelengths_nm": [550],
"images": [[{"size": [3, 1], "spacing_mm": [0.001, 0.001], "centre": [1, 0], "samples": [1, 4, 2]}]]}}"""
SENSOR = b"""{"format": "itk-optics-sensor", "version": 1, "pitch_um": 3, "cfa": "rggb", "bits": 10,
"quantum_efficiency": {"wavelengths_nm": [400, 700], "red": [0, 1], "green": [1, 1], "blue": [1, 0]}}"""
AFFINE = b"Transform: AffineTransform_double_2_2\nParameters: 1 0 0 1 2 3\nFixedParameters: 0 0\n"
EULER = b"Transform: Euler3DTransform_float_3_3\nParameters: 0 0 0.1 1 2 0\nFixedParameters: 0 0 0\n"

# The reader, the files' names, and the seeds.
PARSERS: dict[str, tuple[str, str, list[bytes]]] = {
    "tiff": (
        "image",
        "a.tif",
        [
            tiff(b"ImageJ=1\nimages=4\nchannels=2\nframes=2\norder=czt\nunit=um\n" + NOTES, 4),
            tiff(b"ImageJ=1\nimages=3\n", 1, {274: 6}),
            tiff(b"SCIFIO=1\naxes=X,Y,Z\nlengths=6,4,2\nscales=1,1,2\nunits=um,um,um\n"),
            tiff(OME, 3),
            tiff(b'{"shape": [2, 4, 6], "axes": "TYX", "truncated": true}', 1),
            tiff(b"SI.hChannels.channelSave = [1;2]"),
            tiff(b"plain", 2, {258: 8, 262: 2, 277: 3, 279: 72, 284: 1, 254: 0}),
            tiff(b"plain", 1, {258: 12, 259: 32773, 262: 0, 33629: 2}),
            tiff(b"plain", 1, {34412: 20, 339: 3, 33550: 1, 42113: 0}),
        ],
    ),
    "pictures": (
        "image",
        "a.pic",
        [
            bmp(24, 0, PIXELS),
            bmp(1, 0, PIXELS),
            bmp(16, 3, PIXELS),
            bmp(8, 1, b"\6\1\0\0\0\3\1\2\3\0\0\2\1\1\0\1"),
            b"P5\n# a\n6 4\n999\n" + bytes(48),
            b"P3 2 1 255 1 2 3 4 5 6\n",
            b"P4 9 2\n\1\2\3\4P4 9 2\n\1\2\3\4",
            png(2, 3, 2),
            png(16, 2, 36),
        ],
    ),
    "arrays": (
        "image",
        "a.arr",
        [
            npy(b"<c8", b"False"),
            npy(b">f2", b"True"),
            b"LUCAM-RECORDER" + struct.pack("<7i136x", 0, 0, 0, 6, 4, 16, 2) + PIXELS[:112],
            b"LUCAM-RECORDER" + struct.pack("<7i136x", 0, 101, 0, 4, 4, 8, 9) + PIXELS,
            struct.pack("<4s2H3IQ36x", b"HOLO", 5, 16, 6, 4, 4, 192)
            + PIXELS
            + b'{"info": {"input_fps": 9, "contiguous": 4}}',
        ],
    ),
    "nifti": (
        "image",
        "a.hdr,a.json,a.img",
        [
            nifti(0, b"n+1") + CUT + b'{"EchoTime": [0.004], "ImageType": ["P"], "Manufacturer": "A"}',
            gzip.compress(nifti(1007, b"n+1"), mtime=0),
            nifti(1007, b"ni1") + 2 * CUT + 4 * PIXELS,
            second_nifti(),
        ],
    ),
    "headers": (
        "image",
        "a.nrrd,a.raw",
        [
            NRRD + b"encoding: raw\n\n" + PIXELS,
            NRRD + b"encoding: gzip\n\n" + gzip.compress(PIXELS, mtime=0),
            NRRD + b"encoding: raw\nbyte skip: -1\ndata file: a.raw\n" + CUT + PIXELS,
            META + b"ElementDataFile = LOCAL\n" + PIXELS,
            META + b"CompressedData = True\nElementDataFile = a.raw\n" + CUT + zlib.compress(PIXELS),
            ENVI + b"data type = 2\ninterleave = bil\n" + CUT + PIXELS,
            ENVI + b"data type = 6\ninterleave = bip\n" + CUT + PIXELS,
        ],
    ),
    "fits": (
        "image",
        "a.fits",
        [
            fits("SIMPLE=T", "BZERO=32768 BLANK=1 CTYPE3='WAVE' CUNIT3='nm' CRVAL3=500 CDELT3=9 ITKSPC1=2 ITKDIR12=0"),
            fits("SIMPLE=T", "WAVE1=500 WAVE2=600 FRAMEINT=2 FRAMESLC=1 BAYERPAT='RGGB' NEXTEND=0"),
            (fits("SIMPLE=T", "EXTEND=T").ljust(5760, b"\0") + fits("XTENSION='IMAGE'", "PCOUNT=0 GCOUNT=1")).replace(
                b"  3 ", b"  2 "
            ),
        ],
    ),
    "psf": (
        "psf",
        "a.txt",
        [ZEMAX + ROWS, b"PSF data\nGrid spacing: 0.001 mm\nArray size: 3\n" + ROWS, b"0,5;1\n1;2\n"],
    ),
    "lens": (
        "lens",
        "ISETPARMS.TXT,L_DI_.dat,L_RI_.dat,L_PSF_1_1.dat,L_PSF_2_1.dat",
        [LENS, SENSOR, CUT.join([EXPORT, b"0\n1.9\n", b"1\n0.8\n", ZEMAX + ROWS, ROWS])],
    ),
    "transform": ("transform", "a.tfm", [b"#Insight Transform File V1.0\n" + 2 * AFFINE + 2 * EULER]),
    "list": (
        "list",
        "a.txt,b1.tif,b10.tif",
        [b'b1.tif\r\n"b10.tif",\n# note\nb[0-9]*.tif\n', "b?.tif\n".encode("utf-16")],
    ),
    "words": (
        "words",
        "a.txt",
        [
            b"--sweep\ndefocus=0:5:20um\n--zernike-noll=4=1um,8=2nm\n--raw\n4,4\n--frequencies=1,2\n--blade-angle=1rad\n--\na.csv\n"
        ],
    ),
}
