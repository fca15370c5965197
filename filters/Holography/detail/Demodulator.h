// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsDemodulator_h
#define itkOpticsDemodulator_h

#include "Holography/detail/FieldEngine.h"
#include "Holography/detail/SidebandSearch.h"

namespace itk::optics
{
/** Where a sideband lies. */
struct Sideband
{
  std::array<double, 2> bin{};    ///< signed, and zero while it is not known
  double                radius{}; ///< in cycles a pixel, likewise

  bool
  operator==(const Sideband & other) const
  {
    return bin == other.bin && radius == other.radius;
  }

  /** The bins that the disc covers along an axis of that length. All of them without a radius. */
  int
  BinsAlong(int length) const;
};

/** Finds the sideband of an off-axis hologram, and moves it to zero frequency. */
class Demodulator
{
public:
  Sideband           given;
  bool               opposite{};
  std::array<int, 2> outputSize{}; ///< zero for that of the frame

  void
  Validate(std::size_t width, std::size_t height) const;

  /** Returns the sideband that it used. `reference` may be null. */
  Sideband
  Run(DataManager & data, InputPort * reference);

private:
  Sideband
  Resolve(const Plane & frame);

  /** Throws unless a reference has its fringes in the sideband. `level` is that of its field. */
  void
  RequireFringes(const Plane & frame, const std::optional<Lobe> & lobe, const Sideband & sideband, double level);

  /** The reference's field, which is made again only when it or the sideband changes. */
  const Complex *
  ReferenceField(InputPort & reference, const Sideband & sideband, const Plane & shape);

  CoarseSpectrum
  Survey(const Plane & frame, const Plane & work);

  /** The frequency of the wave that peaks at `bin`, from what Survey left in `work`. */
  std::array<double, 2>
  BetweenBins(const Plane & frame, const Plane & work, const std::array<int, 2> & bin) const;

  /** Returns the band, which it leaves in `kept`. */
  Plane
  Demodulate(const Plane & frame, const Sideband & sideband, WorkBuffer & kept, const Plane & field);

  /** The generation of the reference, the device, and the sideband and size that the reference's field was made with.
   */
  using ReferenceKey = std::tuple<std::uint64_t, std::shared_ptr<Device>, Sideband, std::array<int, 2>>;

  FieldEngine                       m_Engine;
  std::array<FieldEngine::Table, 2> m_Scales;
  std::array<FieldEngine::Table, 2> m_Carriers;
  std::array<FieldEngine::Table, 2> m_Offsets;
  std::array<FieldEngine::Table, 2> m_Centrings;
  WorkBuffer                        m_Cells;
  WorkBuffer                        m_Columns;
  WorkBuffer                        m_Band;
  WorkBuffer                        m_Reference;
  WorkBuffer                        m_ReferenceBand;
  WorkBuffer                        m_Match;
  ReferenceKey                      m_ReferenceKey;

  float m_Faint{};
};
} // namespace itk::optics

#endif
