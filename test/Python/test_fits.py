# SPDX-License-Identifier: Apache-2.0
import subprocess
import sys

import itk
import numpy as np
import pytest
from numpy.testing import assert_array_equal


@pytest.mark.parametrize("dtype", ["uint8", "uint16", "int16", "float32", "float64"])
def test_imwrite_and_imread(dtype, tmp_path):
    image = itk.image_from_array(np.arange(24, dtype=dtype).reshape(2, 3, 4))
    image.SetSpacing([0.5, 2, 3])
    itk.imwrite(image, tmp_path / "cube.fits")
    assert (tmp_path / "cube.fits").read_bytes().startswith(b"SIMPLE  =")
    again = itk.imread(tmp_path / "cube.fits")
    assert_array_equal(itk.array_from_image(again), itk.array_from_image(image), strict=True)
    assert tuple(again.GetSpacing()) == (0.5, 2, 3)
    assert any(card.startswith("ITKSPC") or card.startswith("NAXIS") for card in dict(again)["FITS_Cards"])


def test_cards_can_be_assigned(tmp_path):
    image = itk.image_from_array(np.ones((3, 4), np.float32))
    image["FITS_Cards"] = ["OBJECT  = 'HU 940  '"]
    itk.imwrite(image, tmp_path / "star.fits")
    assert "OBJECT  = 'HU 940  '" in [card.strip() for card in itk.imread(tmp_path / "star.fits")["FITS_Cards"]]
    with pytest.raises(TypeError, match="list of strings"):
        image["FITS_Cards"] = "OBJECT  = 'HU 940  '"


def test_imread_is_all_that_it_takes(data):
    code = f"import itk; print(itk.imread({str(data / 'speckle/hu940_40x128.fits')!r}).shape)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "(40, 128, 128)\n"
