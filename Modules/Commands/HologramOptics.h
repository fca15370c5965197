// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsHologramOptics_h
#define itkOpticsHologramOptics_h

#include "Commands/Invocation.h"
#include "itkHolographyEnums.h"

#include "Holography/detail/PropagationSettings.h"

namespace itk::optics::cli
{
/** The rows of a command's table that HologramOptics reads. */
Parameters
HologramOpticsParameters();

/** What a command line says of the way from the sensor to the object. Its distances are the user's: for a raw frame
 * they are the negatives of a filter's. */
class HologramOptics
{
public:
  using Method = HolographyEnums::Method;
  using Object = HolographyEnums::ObjectType;
  using Range = std::array<double, 2>;

  /** Whether the command line asks for any propagation. Throws a UsageError for options that do not go together. */
  static bool
  Propagates(const Arguments & arguments);

  /** `span` holds all distances of the run. */
  HologramOptics(Invocation & invocation, const ImageBase<3> & grid, bool isRaw, const Range & span);

  static std::string
  NameOf(Method method);

  /** Turns a user's distance into a filter's, and back. */
  double
  Signed(double distance) const
  {
    return m_IsRaw ? 0 - distance : distance;
  }

  /** --object, or else what the first search for a focus found, or what suits the method. */
  Object
  GetObjectType() const;

  /** Sets all that the propagating filters share, but for the distance. */
  template <typename TFilter>
  void
  Configure(TFilter & filter) const
  {
    const Arguments &   arguments = m_Invocation.GetArguments();
    const std::string & fill = arguments.Word("pad-with");
    filter.SetBackend(m_Invocation.GetBackend());
    filter.SetMethod(method);
    filter.SetWavelength(arguments.Number("wavelength"));
    filter.SetRefractiveIndex(arguments.Number("index"));
    filter.SetSourceDistance(arguments.NumberOr("source-distance", 0.0));
    filter.SetPadding(arguments.Number("padding"));
    filter.SetPadWithMean(fill == "mean" || (fill == "auto" && m_IsRaw));
    filter.SetRemoveMean(m_IsRaw && method == Method::Direct && !arguments.Has("keep-mean"));
    filter.SetBandLimit(arguments.Has("band-limit"));
    filter.SetAperture(aperture);
    filter.SetBandwidth(bandwidth);
  }

  struct Focus
  {
    double      distance;
    std::string warning;
    bool        isSampled{}; ///< whether the method is valid there
    double      contrast{};  ///< the best score over that which a quarter of the planes stay below
  };

  /** Searches a range of distances, and reports the scan. The first search may settle an automatic method or object. */
  Focus
  FindFocus(const io::LoadedImage & hologram, const Range & range);

  Method         method{};
  ImageRegion<2> aperture;
  double         bandwidth{ 0.5 };

private:
  /** For a raw frame and a range that holds both microscopic and macroscopic distances: tries the other method if the
   * first finds nothing that it is meant for. */
  Focus
  FindFocusAndMethod(const io::RealImage & frame, const Range & range);

  template <typename TImage>
  Focus
  FindFocusOf(const TImage & hologram, const Range & range, Object object) const;

  Invocation &          m_Invocation;
  bool                  m_IsRaw;
  std::optional<Object> m_Object;
  bool                  m_MayChangeMethod{};
};
} // namespace itk::optics::cli

#endif
