// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsFocusSearch_h
#define itkOpticsFocusSearch_h

#include "Holography/detail/FocusMeter.h"

namespace itk::optics
{
/** Finds the distance at which a hologram is sharpest: a scan of the whole range, at a lower resolution if it would be
 * long, and then ever finer ones round its best peaks. */
class FocusSearch
{
public:
  using Object = HolographyEnums::ObjectType;

  struct Scan
  {
    std::vector<double> distances;
    std::vector<double> scores;
  };

  struct Result
  {
    double      distance{ Unset };
    std::string warning;
    Scan        scan; ///< of the whole range
    int         planes{};
  };

  /** Checks the arguments, and keeps them. A region without pixels stands for the whole output. */
  void
  Configure(const PropagationSettings &        settings,
            bool                               isRaw,
            std::array<double, 2>              range,
            Object                             object,
            const std::array<long, 2> &        regionCorner,
            const std::array<std::size_t, 2> & regionSize);

  Result
  Run(DataManager & data);

private:
  struct Peak
  {
    double distance;
    double reach; ///< how far off the true peak may be, in the depths of field of the last scan
    double merit;
  };

  int
  ChooseReduction() const;

  int
  PlanesFor(int reduction) const;

  /** `count` distances from `from` to `to` depths of field, as far as they lie in the range. */
  Scan
  ScanBetween(double from, double to, int count, int reduction, const std::function<void(double)> & progress);

  /** Whether scores are judged by how far they have risen since the sensor. */
  bool
  HasSensorPeak() const
  {
    return m_IsRaw && m_Object == Object::Amplitude && m_Settings.method != PropagationSettings::Method::Direct;
  }

  /** For each plane of the scan, the score that it would have without a focus. */
  std::vector<double>
  Baseline(const Scan & scan, int reduction);

  /** From twice the resolution. */
  Peak
  Sharpened(const Peak & peak, int reduction);

  double
  Summit(const Peak & peak);

  PropagationSettings         m_Settings;
  bool                        m_IsRaw{};
  std::array<double, 2>       m_Asked{};
  std::array<double, 2>       m_Range{};
  Object                      m_Object{};
  PixelBox                    m_Region;
  bool                        m_HasRegion{};
  FocusMeter                  m_Meter;
  int                         m_Planes{};
  std::function<void(double)> m_Poll; ///< lets the user abort
};
} // namespace itk::optics

#endif
