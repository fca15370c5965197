// SPDX-License-Identifier: Apache-2.0
#include "Camera/detail/Colours.h"

#include <algorithm>
#include <numeric>

namespace itk::optics
{
namespace
{
/** `rows` is memory for the rows of all bands. */
std::vector<RowErrors>
CompareBands(const CameraRun & run, const Cube & cube, const float * image, const float * reference, Buffer & buffer)
{
  std::vector<RowErrors> rows(static_cast<std::size_t>(cube.height) * cube.bands);
  const auto             count = static_cast<int>(rows.size());
  buffer.Resize(run.data.device, sizeof(RowErrors) * count);
  auto * onDevice = static_cast<RowErrors *>(buffer.Write());
  run.kernels.Run(count, CompareRows{ image, reference, cube.width, onDevice });
  run.data.Fetch(onDevice, rows.data(), count);
  std::vector<RowErrors> bands;
  for (auto row = rows.begin(); row != rows.end(); row += cube.height)
  {
    bands.push_back(std::accumulate(
      row, row + cube.height, RowErrors{}, [](const auto & a, const auto & b) { return CompareRows::Merge(a, b); }));
  }
  return bands;
}
} // namespace

const Colour *
ColourConverter::Send(const CameraRun & run, const std::vector<Tristimulus> & weights, double factor)
{
  std::vector<Colour> narrowed(weights.size());
  for (std::size_t i = 0; i < 3 * weights.size(); ++i)
  {
    narrowed[i / 3][i % 3] = static_cast<float>(factor * weights[i / 3][i % 3]);
  }
  return m_Weights.Holding(run.data, narrowed);
}

void
ColourConverter::Mix(const CameraRun &                run,
                     const Cube &                     cube,
                     const std::vector<Tristimulus> & weights,
                     float *                          colours)
{
  m_Source.Open(run, run.data.input, cube);
  const Colour * sent = Send(run, weights);
  const int      batch = run.BatchSize(cube, [&](int count) { return m_Source.Bytes(count); });
  run.ForEachBatch(cube.bands, batch, [&](int first, int count) {
    const float * bands = m_Source.Get(run, first, count);
    run.kernels.Run(cube.Items(1), BandsToColours{ bands, count, cube.Area(), sent + first, first > 0, colours });
  });
}

void
ColourConverter::ToXyz(const CameraRun & run, const Cube & cube, const std::vector<double> & wavelengths)
{
  Mix(run, cube, XyzPerPhoton(wavelengths), run.data.output.On(run.data.device).Row<float>(0));
}

double
ColourConverter::ToSrgb(const CameraRun & run, const Cube & cube, const std::vector<double> & wavelengths, double white)
{
  std::vector<Tristimulus> weights = XyzPerPhoton(wavelengths);
  std::transform(weights.begin(), weights.end(), weights.begin(), LinearSrgbOf);
  auto * colours = run.data.output.On(run.data.device).Row<float>(0);
  Mix(run, cube, weights, colours);
  if (white == 0)
  {
    for (const RowErrors & plane : CompareBands(run, { cube.width, cube.height, 3 }, colours, colours, m_Work))
    {
      white = std::max(white, plane.peak);
    }
  }
  run.kernels.Run(cube.Items(3), EncodeSrgb{ colours, white > 0 ? static_cast<float>(white) : 1.f });
  return white;
}

void
ColourConverter::FromRgb(const CameraRun &           run,
                         const Cube &                cube,
                         const std::vector<double> & wavelengths,
                         const Encoding &            encoding)
{
  const Colour * spectra = Send(run, PrimarySpectra(wavelengths), encoding.whiteLuminance);
  const Plane    encoded = run.data.input.On(run.data.device);
  m_Work.Resize(run.data.device, 3 * sizeof(float) * cube.Area());
  auto * linear = static_cast<float *>(m_Work.Write());
  run.kernels.Run(Lattice{ { encoded.width, encoded.height, 1 } },
                  DecodeColours{ encoded, static_cast<float>(encoding.fullScale), encoding.isLinear, linear });
  m_Sink.Open(run, cube);
  const int batch = run.BatchSize(cube, [&](int count) { return m_Sink.Bytes(count); });
  run.ForEachBatch(cube.bands, batch, [&](int first, int count) {
    m_Sink.Put(run, first, count, [&](float * bands) {
      run.kernels.Run(Lattice{ { static_cast<int>(cube.Area()), count, 1 } },
                      ColoursToBands{ linear, cube.Area(), spectra + first, bands });
    });
  });
}

std::vector<RowErrors>
Comparer::Run(const CameraRun & run, const Cube & cube, InputPort & reference)
{
  m_Image.Open(run, run.data.input, cube);
  m_Reference.Open(run, reference, cube);
  auto *                 map = run.data.output.On(run.data.device).Row<float>(0);
  std::vector<RowErrors> totals;
  const int batch = run.BatchSize(cube, [&](int count) { return m_Image.Bytes(count) + m_Reference.Bytes(count); });
  run.ForEachBatch(cube.bands, batch, [&](int first, int count) {
    const float * image = m_Image.Get(run, first, count);
    const float * truth = m_Reference.Get(run, first, count);
    run.kernels.Run(cube.Items(1), AddErrors{ image, truth, count, cube.bands, cube.Area(), first > 0, map });
    const std::vector<RowErrors> bands = CompareBands(run, { cube.width, cube.height, count }, image, truth, m_Rows);
    totals.insert(totals.end(), bands.begin(), bands.end());
  });
  return totals;
}
} // namespace itk::optics
