# SPDX-License-Identifier: Apache-2.0
"""Makes a lens file for `itk-optics camera --lens` from a prescription. It needs itk-optics[prescription].

python lens_from_prescription.py gauss.json              Optiland's double Gauss of 100 mm at f/5
python lens_from_prescription.py mine.json mine.zmx      a Zemax file; itk-optics-prescription has more options
"""

import argparse
import math
import tempfile
from pathlib import Path

import itk_optics


def double_gauss(folder: str) -> Path:
    from optiland.fileio import save_zemax_file
    from optiland.samples.objectives import DoubleGauss

    path = Path(folder, "gauss.zmx")
    save_zemax_file(DoubleGauss(), str(path))
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("out")
    parser.add_argument("prescription", nargs="?")
    parser.add_argument("--fov", type=float, metavar="DEGREES", help="the field_of_view: the full horizontal angle")
    parser.add_argument("--heights", type=int, default=11)
    parser.add_argument("--wavelengths", type=float, nargs="+", metavar="NM")
    arguments = parser.parse_args()
    try:
        with tempfile.TemporaryDirectory() as folder:
            lens = itk_optics.lens_from_prescription(
                arguments.prescription or double_gauss(folder),
                arguments.out,
                field_of_view=arguments.fov and math.radians(arguments.fov),
                wavelengths=arguments.wavelengths and [nanometres * 1e-6 for nanometres in arguments.wavelengths],
                heights=arguments.heights,
            )
    except (ValueError, OSError, ImportError) as error:
        raise SystemExit(str(error)) from None
    print(f"{arguments.out} reaches {lens.GetFieldHeight():.4g} mm from the axis")


if __name__ == "__main__":
    main()
