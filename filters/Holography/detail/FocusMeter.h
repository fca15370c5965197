// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsFocusMeter_h
#define itkOpticsFocusMeter_h

#include "Holography/detail/FieldEngine.h"

namespace itk::optics
{
/** A rectangle of pixels. */
struct PixelBox
{
  std::array<int, 2> corner{};
  std::array<int, 2> size{};
};

/** Scores the reconstructions of one hologram: the higher, the sharper. */
class FocusMeter
{
public:
  using Object = HolographyEnums::ObjectType;

  /** The least side of a region that a score can be taken over. */
  static int
  LeastSide(const PropagationSettings & settings, Object object);

  /** Takes the input as the hologram. `region` is in output pixels, and `isChosen` if it is the user's. */
  void
  Start(DataManager &               data,
        const PropagationSettings & settings,
        Object                      object,
        const PixelBox &            region,
        bool                        isChosen);

  /** At a lower resolution if `reduction` is above 1. It waits for the device once. */
  std::vector<double>
  Score(const std::vector<double> & distances, int reduction, const std::function<void(double)> & progress);

private:
  /** A hologram at one resolution. */
  struct Level
  {
    int                 reduction{};
    PropagationSettings settings;
    Plane               source;
    PixelBox            region;
    bool                isPropagated{};
  };

  void
  Reduce(int reduction);

  Plane
  WithoutZeroOrder(const Plane & frame);

  /** Fades the hologram out towards its borders and, if that shows and `mayShrink`, keeps the region away from them. */
  void
  HideSeam(bool mayShrink);

  /** Returns the number of pixels in the totals. */
  int
  Measure(const Plane & field, float scale, Totals * totals);

  FieldEngine m_Engine;
  Object      m_Object{};
  Level       m_Whole;
  Level       m_Level;
  double      m_Amplitude{};
  WorkBuffer  m_Filtered;
  WorkBuffer  m_Faded;
  WorkBuffer  m_Binned;
  WorkBuffer  m_Field;
  WorkBuffer  m_Smoothed;
  WorkBuffer  m_Totals;
};
} // namespace itk::optics

#endif
