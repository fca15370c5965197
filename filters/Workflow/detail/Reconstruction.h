// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsReconstruction_h
#define itkOpticsReconstruction_h

#include "Workflow/detail/HologramOptics.h"

namespace itk::optics
{
/** The distances of a focus stack, rising. */
struct FocusStack
{
  /** Throws a UsageError unless they are evenly spaced. */
  explicit FocusStack(const std::vector<double> & distances);

  double       first;
  double       step;
  unsigned int count;
};

/** Sets the gamma and the thresholds of a display filter. */
template <typename TFilter>
void
SetDisplay(const HologramWorkflow & settings, TFilter & filter)
{
  const double usual = settings.GetQuantity() == Quantity::Intensity ? 1 : 0.5;
  filter.SetGamma(settings.HasGamma() ? settings.GetGamma() : usual);
  filter.SetLowerThreshold(settings.HasThresholds() ? settings.GetThresholds()[0] : NAN);
  filter.SetUpperThreshold(settings.HasThresholds() ? settings.GetThresholds()[1] : NAN);
}

/** Takes a hologram to the plane or planes that the settings ask for. */
class Reconstruction
{
public:
  Reconstruction(SeriesEngine & engine, const HologramWorkflow & settings, const HologramOptics & optics)
    : m_Engine(engine)
    , m_Settings(settings)
    , m_Optics(optics)
  {}

  /** Throws a UsageError for settings that do not go together. */
  void
  CheckSettings(bool propagates) const;

  /** Returns the grid of one plane, which later holograms keep, and notes the sampling. */
  SeriesHeader
  Prepare(const Hologram & first, double distance, bool isSeries);

  /** Returns a field or, where one filter can make it at once, the picture. A stack ignores the distance. */
  const ImageBase<3> *
  Compute(const Hologram & hologram, double distance, std::size_t slice);

private:
  /** The last filter of a reconstruction. */
  struct Connection
  {
    ProcessObject *       filter;
    ImageBase<3> *        output;
    std::function<void()> report{}; ///< for after it has run
  };

  bool
  ChoosesGrid() const;

  template <typename TFilter>
  void
  ChooseGrid(TFilter & filter) const;

  /** Checks a filter that has all its other settings, and notes its sampling. */
  template <typename TFilter, typename THologram>
  Connection
  Connect(TFilter & filter, const THologram & hologram, double distance);

  template <typename TPixel>
  Connection
  ConnectStack(const OpticsDeviceImage<TPixel, 3> & hologram);

  Connection
  ConnectTwinRemoval(const DeviceReal & hologram, double distance);

  template <typename TPixel>
  Connection
  ConnectPlane(const OpticsDeviceImage<TPixel, 3> & hologram, double distance);

  Connection
  ConnectAll(const Hologram & hologram, double distance);

  SeriesEngine &                   m_Engine;
  const HologramWorkflow &         m_Settings;
  const HologramOptics &           m_Optics;
  bool                             m_NeedsGrid{};
  std::optional<Vector<double, 2>> m_FirstPitch;
  Cached<MaskImage::Pointer>       m_Support;
  DeviceField::Pointer             m_Slice{ DeviceField::New() }; ///< of a stack, as an image of its own
  RealImage::Pointer               m_Depth{ RealImage::New() };
};
} // namespace itk::optics

#endif
