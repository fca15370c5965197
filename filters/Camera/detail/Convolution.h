// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsConvolution_h
#define itkOpticsConvolution_h

#include "Camera/detail/PolarOtf.h"

namespace itk::optics
{
/** The OTF of a perfect round pupil, (2 / pi) (acos u - u sqrt(1 - u^2)), to 1e-7. It is (1 - u)^(3/2) times a smooth
 * function, which a short polynomial fits; so a loop over it vectorises. */
ITK_OPTICS_POINTWISE float
DiffractionTransfer(float u)
{
  const float v = u < 1 ? u : 1.f;
  const float smooth =
    1 + v * (0.22675579f + v * (-0.034770134f + v * (0.011822985f + v * (-0.0043585717f + v * 0.00097511639f))));
  return (1 - v) * sqrtf(1 - v) * smooth;
}

/** How a value is interpolated from neighbouring nodes of a table. */
struct Interpolant
{
  static constexpr int Nodes = 8;

  std::array<float, Nodes> weights;
  int                      first;

  /** By the polynomial through the nodes round a position. */
  static Interpolant
  Lagrange(double position);

  ITK_OPTICS_POINTWISE Complex
  Apply(const Complex * nodes) const
  {
    Complex sum{};
    for (int i = 0; i < Nodes; ++i)
    {
      sum = sum + nodes[first + i] * weights[i];
    }
    return sum;
  }
};

/** The OTF of some bands at the frequencies of a transform: kx from 0 to length / 2, and ky of either sign. */
struct Transfer
{
  std::array<float, 2> step; ///< in frequency, along x and y

  /** For a perfect pupil alone: wavelength times f-number of each band. */
  const float * airyScales;

  /** Or any pupil, unless its values are null. */
  PolarOtf pupil;

  /** Times a table, unless that is null: for each band and kx, `nodes` values along y; and an interpolant for each ky
   * from -length / 2 on. */
  const Complex *     table;
  int                 nodes;
  std::ptrdiff_t      bandStride;
  const Interpolant * interpolants;

  ITK_OPTICS_POINTWISE float
  Frequency(int kx, int ky) const
  {
    const float fx = static_cast<float>(kx) * step[0];
    const float fy = static_cast<float>(ky) * step[1];
    return sqrtf(fx * fx + fy * fy);
  }

  ITK_OPTICS_POINTWISE float
  Diffraction(float airyScale, int kx, int ky) const
  {
    return DiffractionTransfer(airyScale * Frequency(kx, ky));
  }

  /** `row` counts as a transform's samples do. Half the sampling rate is a frequency of both signs. */
  ITK_OPTICS_POINTWISE Complex
  Tabulated(int band, int kx, int row, int length) const
  {
    const Complex * column = table + band * bandStride + static_cast<std::ptrdiff_t>(kx) * nodes;
    const Complex   value = interpolants[length / 2 + (2 * row > length ? row - length : row)].Apply(column);
    return 2 * row == length ? (value + interpolants[0].Apply(column)) * 0.5f : value;
  }

  ITK_OPTICS_POINTWISE Complex
  OfPupil(int band, int kx, int row, int length) const
  {
    const float   fx = static_cast<float>(kx) * step[0];
    const float   fy = static_cast<float>(2 * row > length ? row - length : row) * step[1];
    const Complex value = pupil.At(band, fx, fy);
    return 2 * row == length ? (value + pupil.At(band, fx, -fy)) * 0.5f : value;
  }

  /** Whether a frequency lies within the pupil's cut-off, if there is one. */
  ITK_OPTICS_POINTWISE bool
  Passes(int band, float frequency) const
  {
    const float period = pupil.values ? pupil.wavelengths[band] * pupil.fNumber : 0.f;
    return frequency * (airyScales ? airyScales[band] : period) < 1;
  }

  /** Whichever it is. */
  ITK_OPTICS_POINTWISE Complex
  At(int band, int kx, int row, int length) const
  {
    if (airyScales)
    {
      return { Diffraction(airyScales[band], kx, 2 * row > length ? length - row : row), 0 };
    }
    const Complex value = pupil.values ? OfPupil(band, kx, row, length) : Complex{ 1, 0 };
    return table ? value * Tabulated(band, kx, row, length) : value;
  }
};

/** Pads some bands, multiplies their spectra by an OTF, and keeps a part of the result. */
struct Convolution
{
  /** All of that; or just the way to the spectra, or the way back from them, which have no OTF. */
  enum class Part : std::uint8_t
  {
    Whole,
    Forward,
    Back
  };

  SceneBands         scene;
  std::array<int, 2> length; ///< with the padding
  std::array<int, 2> before; ///< the padding left of the scene and above it
  Transfer           transfer;
  std::array<int, 2> corner; ///< of the part that is kept
  std::array<int, 2> size;
  float              floor; ///< what smaller results are raised to
  float *            result;
  Part               part;
  Complex *          spectra; ///< of a part, as [band][kx][row]

  ITK_OPTICS_POINTWISE Complex *
  SpectrumOf(int band, int kx) const
  {
    return spectra + (static_cast<std::ptrdiff_t>(band) * Columns() + kx) * length[1];
  }

  ITK_OPTICS_POINTWISE int
  Columns() const
  {
    return length[0] / 2 + 1;
  }

  /** The rows that are transformed: the padding's need not be, unless they are kept. */
  ITK_OPTICS_POINTWISE int
  Rows() const
  {
    return size[1];
  }

  /** The scene's row that padded row `y` repeats, or -1 if it is filled. */
  ITK_OPTICS_POINTWISE int
  SceneRow(int y) const
  {
    const int row = Clamped(y - before[1], 0, scene.height - 1);
    return scene.repeatsEdge || row == y - before[1] ? row : -1;
  }

  /** The spectrum of a filled row. */
  ITK_OPTICS_POINTWISE Complex
  FillOf(int band, int kx) const
  {
    return { kx == 0 ? scene.Fill(band) * static_cast<float>(length[0]) : 0.f, 0.f };
  }

  /** This convolution without the bands before `band`. */
  Convolution
  From(int band) const
  {
    Convolution rest = *this;
    rest.scene.pixels = scene.pixels ? scene.Row(band, 0) : nullptr;
    rest.scene.count -= band;
    rest.scene.gains += scene.gains ? band : 0;
    rest.scene.fills += scene.fills ? band : 0;
    rest.transfer.airyScales += transfer.airyScales ? band : 0;
    rest.transfer.pupil.values = transfer.pupil.values ? transfer.pupil.Band(band) : nullptr;
    rest.transfer.pupil.wavelengths += transfer.pupil.values ? band : 0;
    rest.transfer.table += transfer.table ? band * transfer.bandStride : 0;
    rest.result = result ? ResultRow(band, 0) : nullptr;
    rest.spectra = spectra ? SpectrumOf(band, 0) : nullptr;
    return rest;
  }

  /** What makes up for the two transforms. */
  ITK_OPTICS_POINTWISE float
  Scale() const
  {
    return 1 / (static_cast<float>(length[0]) * static_cast<float>(length[1]));
  }

  ITK_OPTICS_POINTWISE float
  Floored(float value) const
  {
    return value < floor ? floor : value;
  }

  ITK_OPTICS_POINTWISE float *
  ResultRow(int band, int y) const
  {
    return result + (static_cast<std::ptrdiff_t>(band) * size[1] + y) * size[0];
  }
};

/** Two real rows go through one transform, as its real and its imaginary part. From its samples at k and -k, this
 * gives those of the two rows at k. */
ITK_OPTICS_POINTWISE void
SplitRows(const Complex & at, const Complex & opposite, Complex & first, Complex & second)
{
  first = { 0.5f * (at.re + opposite.re), 0.5f * (at.im - opposite.im) };
  second = { 0.5f * (at.im + opposite.im), 0.5f * (opposite.re - at.re) };
}

/** The reverse. Where k and -k are one frequency, only the real parts count. */
ITK_OPTICS_POINTWISE void
JoinRows(const Complex & first, const Complex & second, bool isOwnOpposite, Complex & at, Complex & opposite)
{
  const float firstOdd = isOwnOpposite ? 0.f : first.im;
  const float secondOdd = isOwnOpposite ? 0.f : second.im;
  at = { first.re - secondOdd, second.re + firstOdd };
  opposite = { first.re + secondOdd, second.re - firstOdd };
}
} // namespace itk::optics

#endif
