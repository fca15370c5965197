// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsHologramOptics_h
#define itkOpticsHologramOptics_h

#include "Holography/detail/PropagationSettings.h"
#include "Workflow/detail/HologramStages.h"

namespace itk::optics
{
/** The way from the sensor to the object: the choice of the method, and the search for the focus. Its distances are
 * the workflow's, which for an in-line frame are the negatives of a filter's. */
class HologramOptics
{
public:
  using Method = HolographyEnums::Method;
  using Object = HolographyEnums::ObjectType;

  HologramOptics(SeriesEngine & engine, const HologramWorkflow & settings, const HologramStages & holograms)
    : m_Engine(engine)
    , m_Settings(settings)
    , m_Holograms(holograms)
  {}

  /** Chooses the method for a run whose distances lie between these two. */
  void
  Prepare(double least, double most);

  Method
  GetMethod() const
  {
    return m_Method;
  }

  /** The one that is set, or else what the first search for a focus found, or what suits the method. */
  Object
  GetObjectType() const
  {
    return m_Object.value_or(m_Method == Method::Direct ? Object::Speckle : Object::Amplitude);
  }

  /** Turns the workflow's distance into a filter's, and back. */
  double
  Signed(double distance) const
  {
    return m_Holograms.IsInLine() ? 0 - distance : distance;
  }

  /** Sets all that the propagating filters share, but for the distance. */
  template <typename TFilter, typename THologram>
  void
  Connect(TFilter & filter, const THologram & hologram) const
  {
    const bool isInLine = m_Holograms.IsInLine();
    filter.SetInput(&hologram);
    filter.SetBackend(m_Engine.Backend());
    filter.SetMethod(m_Method);
    filter.SetWavelength(m_Settings.GetWavelength());
    filter.SetRefractiveIndex(m_Settings.GetRefractiveIndex());
    filter.SetSourceDistance(m_Settings.GetSourceDistance());
    filter.SetPadding(m_Settings.GetPadding());
    filter.SetPadWithMean(m_Settings.HasPadWithMean() ? m_Settings.GetPadWithMean() : isInLine);
    filter.SetRemoveMean(isInLine && m_Method == Method::Direct && !m_Settings.GetKeepMean());
    filter.SetBandLimit(m_Settings.GetBandLimit());
    filter.SetAperture(m_Settings.GetAperture());
    filter.SetBandwidth(m_Holograms.Bandwidth());
  }

  /** Beyond the range of a convolution, light would wrap round the window. This pads it and limits the band, which
   * makes the convolution a linear one at any distance. The filter must be connected. */
  template <typename TFilter>
  void
  ExtendRange(TFilter & filter) const
  {
    filter.SetPadding(std::max(m_Settings.GetPadding(), 0.5));
    filter.SetBandLimit(true);
    filter.SetPadWithMean(m_Settings.HasPadWithMean() ? m_Settings.GetPadWithMean()
                                                      : m_Holograms.IsInLine() || m_Holograms.HasOffAxisFrames());
  }

  /** At a distance, and for the whole hologram. */
  double
  DepthOfField(double distance) const;

  struct Focus
  {
    double      distance;
    std::string warning;
    bool        isSampled{}; ///< whether the method is valid there
    double      contrast{};  ///< the best score over that which a quarter of the planes stay below
  };

  /** Searches the range, and notes the scan. The first search may settle an automatic method or object. */
  Focus
  FindFocus(const Hologram & hologram);

private:
  bool
  IsMicroscopy(std::optional<Object> object) const;

  PropagationSettings
  SettingsAt(Method method, double distance) const;

  /** For an in-line frame and a range that holds both microscopic and macroscopic distances: tries the other method if
   * the first finds nothing that it is meant for. */
  Focus
  FindFocusAndMethod(const Hologram & hologram);

  /** For a field. */
  Focus
  FindFocusAndObject(const Hologram & hologram);

  Focus
  Search(const Hologram & hologram, Object object);

  SeriesEngine &           m_Engine;
  const HologramWorkflow & m_Settings;
  const HologramStages &   m_Holograms;
  Method                   m_Method{};
  std::optional<Object>    m_Object;
  bool                     m_MayChangeMethod{};
};
} // namespace itk::optics

#endif
