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
};

/** Finds the sideband of an off-axis hologram, and moves it to zero frequency. */
class Demodulator
{
public:
  Sideband given;
  bool     opposite{};

  void
  Validate(std::size_t width, std::size_t height) const;

  /** Returns the sideband that it used. `reference` may be null. */
  Sideband
  Run(DataManager & data, InputPort * reference);

private:
  /** `name` is for errors, and `work` a field of the frame's size. */
  Sideband
  Resolve(const Plane & frame, const char * name, const Plane & work);

  CoarseSpectrum
  Survey(const Plane & frame, const Plane & spectrum);

  /** The frequency of the wave that peaks at `bin`. */
  std::array<double, 2>
  BetweenBins(const Plane & spectrum, const std::array<int, 2> & bin) const;

  void
  Demodulate(const Plane & frame, const Sideband & sideband, const Plane & field);

  /** What the reference's field was made from. */
  struct ReferenceKey
  {
    std::uint64_t           generation{};
    std::shared_ptr<Device> device;
    Sideband                given;
    bool                    opposite{};

    bool
    operator==(const ReferenceKey & other) const
    {
      return generation == other.generation && device == other.device && given == other.given &&
             opposite == other.opposite;
    }
  };

  FieldEngine                       m_Engine;
  std::array<FieldEngine::Table, 2> m_Scales;
  std::array<FieldEngine::Table, 2> m_Carriers;
  std::array<FieldEngine::Table, 2> m_Offsets;
  WorkBuffer                        m_Cells;
  WorkBuffer                        m_Columns;
  WorkBuffer                        m_Band;
  WorkBuffer                        m_Reference;
  ReferenceKey                      m_ReferenceKey;
  Sideband                          m_ReferenceSideband;
  float                             m_Faint{};
};
} // namespace itk::optics

#endif
