// SPDX-License-Identifier: Apache-2.0
#include "Camera/detail/SceneSpectra.h"

#include "Camera/detail/Colorimetry.h"

namespace itk::optics
{
bool
SceneSpectra::Fit(const Shot & shot, std::size_t tableBytes, std::size_t memoryLimit)
{
  const std::size_t spectrum = sizeof(Complex) * (shot.padded[0] / 2 + 1) * shot.padded[1];
  return (spectrum + tableBytes) * (shot.scene.bands + 3) <= memoryLimit / 2;
}

void
SceneSpectra::Transform(const CameraRun & run, Shot shot, Convolution forward, std::ptrdiff_t area)
{
  const auto workBytes = [&](int count) {
    forward.scene.count = count;
    return run.kernels.WorkBytes(forward);
  };
  shot.gains.assign(shot.gains.size(), 1); // they change with the aperture, and go into the weights
  const int batch = m_Stream.Open(run, shot, [&](int count) { return 4 * workBytes(count); });
  m_Work.Reserve(run.data.device, workBytes(batch), run.SpareBytes());
  forward.part = Convolution::Part::Forward;
  m_Stream.Run(run, shot, [&](const SceneBands & bands, int first, float *) {
    forward.scene = bands;
    forward.spectra = static_cast<Complex *>(m_Spectra.Write()) + first * area;
    run.kernels.Convolve(forward, m_Work.Write());
  });
}

void
SceneSpectra::Render(const CameraRun & run, const Shot & shot, const Convolution & whole)
{
  SpectrumMix       mix{ nullptr, shot.scene.bands, shot.padded, whole.transfer, nullptr, nullptr };
  const std::size_t bytes = sizeof(Complex) * mix.Area();
  const Key         key{ run.data.input.Generation(), shot.padded, shot.slope, shot.padWith };
  Convolution       back = whole;
  back.scene.count = 3;
  if (!m_Spectra.Reserve(run.data.device, bytes * mix.bands, run.SpareBytes()) || m_Key != key)
  {
    m_Key.reset();
    Transform(run, shot, whole, mix.Area());
    m_Key = key;
  }
  m_Sums.Reserve(run.data.device, 3 * bytes, run.SpareBytes());
  m_Work.Reserve(run.data.device, run.kernels.WorkBytes(back), SIZE_MAX);

  const std::vector<Tristimulus> xyz = XyzPerPhoton(shot.wavelengths);
  std::vector<Colour>            weights(xyz.size());
  for (std::size_t i = 0; i < 3 * weights.size(); ++i)
  {
    weights[i / 3][i % 3] = static_cast<float>(xyz[i / 3][i % 3] * shot.gains[i / 3]);
  }
  mix.weights = m_Weights.Holding(run.data, weights);
  mix.spectra = static_cast<const Complex *>(m_Spectra.Read());
  mix.sums = static_cast<Complex *>(m_Sums.Write());
  run.kernels.Mix(mix, m_Work.Write());

  back.part = Convolution::Part::Back;
  back.spectra = mix.sums;
  back.result = run.data.output.On(run.data.device).Row<float>(0);
  run.kernels.Convolve(back, m_Work.Write());
}
} // namespace itk::optics
