// SPDX-License-Identifier: Apache-2.0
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
/** A filter with its input and parameters, and the floats of its output. */
struct Trial
{
  std::function<ProcessObject::Pointer()>            make;
  std::function<std::vector<float>(ProcessObject &)> pixelsOf;
};

template <typename TFilter, typename TInput, typename TSetUp>
Trial
TrialOf(const SmartPointer<TInput> & input, const TSetUp & setUp)
{
  return { [=] {
            const auto filter = TFilter::New();
            filter->SetInput(input);
            filter->SetBackend(Backend::CUDA);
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

/** One for each kind of work memory, on images of about `side` x `side`. */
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
                                                      filter.SetTileSize(std::min(side / 2, 256));
                                                    }) },
  };
}

std::vector<float>
PixelsFrom(const Trial & trial, ProcessObject & filter)
{
  filter.Update();
  return trial.pixelsOf(filter);
}

/** Runs a new filter while memory is short, and again afterwards if it has failed. Returns whether it has not. */
bool
CopesWith(const std::function<std::shared_ptr<void>()> & shortage,
          const Trial &                                  trial,
          const std::vector<float> &                     right)
{
  const auto filter = trial.make();
  bool       copes = true;
  try
  {
    const auto held = shortage();
    filter->Update();
  }
  catch (const MemoryAllocationError & error)
  {
    EXPECT_THAT(error.what(), HasSubstr("memory"));
    copes = false;
  }
  const std::vector<float> pixels = PixelsFrom(trial, *filter);
  double                   difference = 0;
  double                   norm = 0;
  for (std::size_t i = 0; i < right.size(); ++i)
  {
    difference += std::pow(1.0 * pixels.at(i) - right[i], 2);
    norm += std::pow(right[i], 2);
  }
  EXPECT_LE(std::sqrt(difference / norm), 1e-6);
  return copes;
}

using ShortOfMemory = WithTestDevice;

TEST_F(ShortOfMemory, WhicheverAllocationFailsTheNextUpdateWorks)
{
  for (const auto & [name, trial] : Trials(64))
  {
    const int  before = m_Device->allocations;
    const auto right = PixelsFrom(trial, *trial.make());
    const int  count = m_Device->allocations - before;
    EXPECT_GT(count, 0);
    for (int failing = 0; failing < count; ++failing)
    {
      SCOPED_TRACE(Text(name, ", allocation ", failing));
      const auto shortage = [&] {
        m_Device->failsAt = m_Device->allocations + failing;
        return std::shared_ptr<void>(nullptr, [&](void *) { m_Device->failsAt = -1; });
      };
      CopesWith(shortage, trial, right);
    }
  }
}

TEST_F(ShortOfMemory, FiltersWithBatchesTakeSmallerOnes)
{
  const auto trials = Trials(128);
  for (const char * name : { "propagation", "diffraction", "speckle" })
  {
    SCOPED_TRACE(name);
    m_Device->peakBytes = 0;
    const auto right = PixelsFrom(trials.at(name), *trials.at(name).make());
    const auto shortage = [&] {
      const std::size_t usual = std::exchange(m_Device->capacity, m_Device->peakBytes * 2 / 3);
      return std::shared_ptr<void>(nullptr, [this, usual](void *) { m_Device->capacity = usual; });
    };
    EXPECT_TRUE(CopesWith(shortage, trials.at(name), right));
  }
}

using FullGpu = WithGpu;

TEST_F(FullGpu, EveryFilterCopesOrSaysWhyAndThenWorks)
{
  const auto gpu = DeviceFor(Backend::CUDA);
  for (const auto & [name, trial] : Trials(1100))
  {
    const auto right = PixelsFrom(trial, *trial.make());
    int        failures = 0;
    for (const std::size_t megabytes : { 4, 16, 32, 64, 128, 512 })
    {
      SCOPED_TRACE(Text(name, " in ", megabytes, " MB"));
      const auto shortage = [&] {
        auto ballast = std::make_shared<Buffer>();
        ballast->Resize(gpu, gpu->FreeBytes() - (megabytes << 20));
        return ballast;
      };
      failures += CopesWith(shortage, trial, right) ? 0 : 1;
    }
    EXPECT_LT(failures, 6) << name;
  }
}
} // namespace
} // namespace itk::optics::test
