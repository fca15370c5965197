// SPDX-License-Identifier: Apache-2.0
#include "Phase/detail/Quadrature.h"

namespace itk::optics
{
void
Quadrature::Run(DataManager &                                data,
                const Lattice &                              lattice,
                const std::array<CameraPorts, CameraCount> & cameras,
                float                                        saturation,
                bool                                         cubic)
{
  const auto &   device = data.device;
  PhaseKernels & kernels = m_Kernels.For(device, data.host);
  SumQuadratures sum{ lattice, {}, cubic, data.output.On(device).Row<Complex>(0) };
  for (int n = 0; n < CameraCount; ++n)
  {
    const CameraPorts & camera = cameras[n];
    Calibration &       calibration = m_Calibrations[n];
    const auto          generation = [](const InputPort * port) { return port ? port->Generation() : 0; };
    const std::array    generations{ generation(camera.signal), generation(camera.reference), generation(camera.dark) };
    if (!calibration.response.Resize(device, sizeof(Response) * lattice.Count()) ||
        generations != calibration.generations || saturation != calibration.saturation)
    {
      calibration.saturation = Masked; // equal to nothing, should an upload fail
      kernels.Run(lattice,
                  Calibrate{ OptionalPlane(camera.signal, device),
                             OptionalPlane(camera.reference, device),
                             OptionalPlane(camera.dark, device),
                             saturation,
                             static_cast<Response *>(calibration.response.Write()) });
      calibration.generations = generations;
      calibration.saturation = saturation;
    }
    m_Fringes[n].Resize(device, sizeof(float) * lattice.Count());
    auto * fringe = static_cast<float *>(m_Fringes[n].Write());
    kernels.Run(
      lattice, ExtractFringe{ camera.mixed->On(device), static_cast<Response *>(calibration.response.Read()), fringe });
    sum.fringes[n] = { fringe, camera.map };
  }
  kernels.Run(lattice, sum);
}

void
Aligner::Run(DataManager & data, const Lattice & lattice, const AffineMap & map, bool cubic, float fill)
{
  PhaseKernels & kernels = m_Kernels.For(data.device, data.host);
  const Plane    input = data.input.On(data.device);
  auto *         pixels = input.Row<float>(0);
  if (input.type != PixelType::Float32)
  {
    m_AsFloats.Resize(data.device, sizeof(float) * lattice.Count());
    pixels = static_cast<float *>(m_AsFloats.Write());
    kernels.Run(lattice, Scaling(input, 1, pixels));
  }
  kernels.Run(lattice, AlignCamera{ lattice, { pixels, map }, cubic, fill, data.output.On(data.device).Row<float>(0) });
}
} // namespace itk::optics
