// SPDX-License-Identifier: Apache-2.0
#include "Camera/detail/Convolver.h"

#include <algorithm>
#include <limits>

namespace itk::optics
{
std::array<double, 2>
Convolver::PaddingForDiffraction(const Shot & shot, double fNumber)
{
  // Of a point's light, 2 lambda N / (pi^3 d) falls beyond a straight line at a distance d. Both margins lie between
  // one edge of the scene and the other.
  constexpr double wrapped = 5e-4;
  const double     longest = *std::max_element(shot.wavelengths.begin(), shot.wavelengths.end());
  const double     margin = longest * fNumber / (Pi * Pi * Pi * wrapped);
  return { margin / shot.pitch[0], margin / shot.pitch[1] };
}

void
Convolver::Diffract(const CameraRun & run, const Shot & shot, double fNumber, bool clips)
{
  std::vector<float> airyScales(shot.wavelengths.size());
  std::transform(shot.wavelengths.begin(), shot.wavelengths.end(), airyScales.begin(), [&](double wavelength) {
    return static_cast<float>(wavelength * fNumber);
  });
  Transfer transfer{};
  transfer.step = FrequencyGrid{ shot.padded, shot.pitch }.Step();
  const float * sent = m_AiryScales.Holding(run.data, airyScales);
  Run(run, shot, clips, 0, {}, [&](int first, int, std::size_t) {
    transfer.airyScales = sent + first;
    return transfer;
  });
}

void
Convolver::Blur(const CameraRun &    run,
                const Shot &         shot,
                const BlurModel &    model,
                const LayeredPupil & layers,
                bool                 clips)
{
  m_Transfers.Plan({ shot.padded, shot.pitch }, model);
  std::size_t tableBytes = m_Transfers.BytesPerBand(nullptr);
  for (const PupilPlan & pupil : layers.pupils)
  {
    tableBytes = std::max(tableBytes, m_Transfers.BytesPerBand(&pupil));
  }
  Run(run, shot, clips, tableBytes, layers, [&](int first, int count, std::size_t layer) {
    return m_Transfers.Make(run, layers.pupils.empty() ? nullptr : &layers.pupils[layer], first, count);
  });
}

void
Convolver::Run(const CameraRun &    run,
               const Shot &         shot,
               bool                 clips,
               std::size_t          tableBytes,
               const LayeredPupil & layers,
               const TransferOf &   transferOf)
{
  Convolution convolution{};
  convolution.scene.width = shot.scene.width;
  convolution.scene.height = shot.scene.height;
  convolution.length = shot.padded;
  convolution.before = shot.before;
  convolution.corner = shot.crops ? shot.before : std::array<int, 2>{};
  convolution.size = { shot.Result().width, shot.Result().height };
  convolution.floor = clips ? 0 : -std::numeric_limits<float>::infinity();
  if (shot.givesXyz)
  {
    convolution.transfer = transferOf(0, shot.scene.bands, 0);
    m_Spectra.Render(run, shot, convolution);
    return;
  }
  const bool hasLayers = layers.pupils.size() > 1;
  const auto workBytes = [&](int count) {
    convolution.scene.count = count;
    return run.kernels.WorkBytes(convolution) + (hasLayers ? LayerCompositor::WorkBytes(convolution) : 0);
  };
  const int batch = m_Stream.Open(run, shot, [&](int count) { return workBytes(count) + count * tableBytes; });
  m_Work.Reserve(run.data.device, workBytes(batch), run.SpareBytes());
  m_Stream.Run(run, shot, [&](const SceneBands & bands, int first, float * result) {
    convolution.scene = bands;
    convolution.result = result;
    const auto ofLayer = [&](std::size_t layer) { return transferOf(first, bands.count, layer); };
    if (hasLayers)
    {
      const float * ones = m_Ones.Holding(run.data, std::vector(shot.scene.bands, 1.f));
      LayerCompositor::Run(run, convolution, layers, ones, ofLayer, m_Work.Write());
      return;
    }
    convolution.transfer = ofLayer(0);
    run.kernels.Convolve(convolution, m_Work.Write());
  });
}
} // namespace itk::optics
