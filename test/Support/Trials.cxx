// SPDX-License-Identifier: Apache-2.0
#include "Support/Trials.h"

#include "Support/Bursts.h"
#include "Support/Devices.h"
#include "Support/Holograms.h"
#include "Support/Phases.h"
#include "Support/Scenes.h"
#include "itkBispectrumSpeckleMaskingFilter.h"
#include "itkDiffractionLimitedOpticsImageFilter.h"
#include "itkHologramAutofocusImageFilter.h"
#include "itkLeastSquaresPhaseUnwrappingImageFilter.h"
#include "itkMinimumLpNormPhaseUnwrappingImageFilter.h"
#include "itkOffAxisDemodulationImageFilter.h"
#include "itkRayTraceOpticsImageFilter.h"
#include "itkTwinImageRemovalImageFilter.h"

namespace itk::optics::test
{
namespace
{
template <typename TFilter, typename TInput, typename TSetUp>
Trial
TrialOf(const SmartPointer<TInput> & input, const TSetUp & setUp)
{
  return { [=] {
            const auto filter = TFilter::New();
            filter->SetInput(input);
            filter->SetBackend(Backend::CUDA);
            filter->SetNumberOfWorkUnits(2); // the test device has work memory for each
            setUp(*filter);
            return ProcessObject::Pointer(filter);
          },
           [](ProcessObject & filter) {
             const auto & pixels = *static_cast<TFilter &>(filter).GetOutput()->GetPixelContainer();
             const auto * first = &pixels[0];
             return std::vector(reinterpret_cast<const float *>(first),
                                reinterpret_cast<const float *>(first + pixels.Size()));
           } };
}
} // namespace

std::map<std::string, Trial>
Trials(int side)
{
  const auto size = Size<2>::Filled(side);
  const auto field = Noise(size);
  const auto frame =
    MakeFrame(field, [](const Index<2> & at) { return 2 + std::cos(1.5 * static_cast<double>(at[0] - at[1])); });
  const auto phase =
    DrawWrapped({ size[0], size[1], 1 }, [](int x, int y, int z) { return Hills(x, y, z) + 0.7 * NoiseAt(x, y, z); });
  const auto scene = DrawNoise(side, side, Spaced(450, 650, 16));
  const auto burst = Simulate(DrawMottle(side, side), 5, 10);
  const auto lens = MakeLens({ 0, 0.1 }, { 450, 650 }, 32, Coma);
  const auto propagates = [](auto & filter) {
    filter.SetWavelength(Wavelength);
    filter.SetDistance(3);
  };
  return {
    { "propagation", TrialOf<Propagation>(field, propagates) },
    { "demodulation", TrialOf<OffAxisDemodulationImageFilter<Frame>>(frame, [](auto &) {}) },
    { "autofocus",
      TrialOf<HologramAutofocusImageFilter<Field>>(field,
                                                   [](auto & filter) {
                                                     filter.SetWavelength(Wavelength);
                                                     filter.SetMinimumDistance(1);
                                                     filter.SetMaximumDistance(2);
                                                   }) },
    { "twin",
      TrialOf<TwinImageRemovalImageFilter<Frame>>(frame,
                                                  [=](auto & filter) {
                                                    propagates(filter);
                                                    filter.SetNumberOfIterations(2);
                                                  }) },
    { "lp",
      TrialOf<MinimumLpNormPhaseUnwrappingImageFilter<Phase>>(
        phase, [](auto & filter) { filter.SetMaximumNumberOfOuterIterations(2); }) },
    { "least squares", TrialOf<LeastSquaresPhaseUnwrappingImageFilter<Phase>>(phase, [](auto &) {}) },
    { "diffraction",
      TrialOf<DiffractionLimitedOpticsImageFilter<Bands>>(scene,
                                                          [](auto & filter) {
                                                            filter.SetFieldOfView(10 * Degree);
                                                            filter.SetFNumber(4);
                                                            filter.SetFocalLength(4);
                                                            filter.SetSceneDistance(1000);
                                                          }) },
    { "ray trace",
      TrialOf<RayTraceOpticsImageFilter<Bands>>(scene,
                                                [=](auto & filter) {
                                                  filter.SetLens(lens);
                                                  filter.SetFieldOfView(3 * Degree);
                                                }) },
    { "speckle",
      TrialOf<BispectrumSpeckleMaskingFilter<Cube>>(burst,
                                                    [=](auto & filter) {
                                                      filter.SetCutoffFrequency(TestCutoff);
                                                      filter.SetTileSize(std::min(side / 4 * 2, 256));
                                                    }) },
  };
}

std::vector<float>
PixelsFrom(const Trial & trial, ProcessObject & filter)
{
  filter.Update();
  return trial.pixelsOf(filter);
}
} // namespace itk::optics::test
