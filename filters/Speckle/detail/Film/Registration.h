// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsRegistration_h
#define itkOpticsRegistration_h

#include "Core/detail/DataManager.h"
#include "Speckle/detail/Film/RigidMotion.h"
#include "Speckle/detail/SpeckleKernels.h"

namespace itk::optics
{
/** Where a picture shows what another does: a rigid motion, and at each node a stretch on top of it. */
struct Displacement
{
  RigidMotion          motion;
  std::vector<Complex> stretch;
};

/** Measures the Displacement between pictures of one size, and applies it. */
class Registration
{
public:
  /** A picture as it is compared. */
  struct Likeness
  {
    Buffer             half;   ///< on the device
    std::vector<float> detail; ///< empty if the picture is blank
  };

  /** `data` and `kernels` must outlive it. */
  Registration(const DataManager & data, SpeckleKernels & kernels, int width, int height, int patchSize);

  const NodeGrid &
  Grid() const
  {
    return m_Grid;
  }

  /** Of a node, from the middle of the field. */
  RigidMotion::Point
  PlaceOf(int node) const;

  /** A field on the nodes at such a place. */
  Complex
  Interpolate(const std::vector<Complex> & field, const RigidMotion::Point & place) const;

  /** `picture` lies on the device. */
  std::unique_ptr<Likeness>
  LikenessOf(const float * picture);

  /** Nothing if they are not of one scene. */
  std::optional<Displacement>
  Measure(Likeness & first, Likeness & second);

  /** Makes of the second picture what lies on the first. Both arrays are on the device. */
  void
  Undo(const Displacement & displacement, const float * picture, float fill, float * result);

private:
  Still
  HalfIn(void * memory) const
  {
    return { static_cast<float *>(memory), m_Width / 2, m_Height / 2 };
  }

  void
  Send(const Displacement & displacement);

  /** Moves what is rigid in the stretch of the trusted nodes into the motion. */
  void
  Refit(Displacement & displacement, const std::vector<bool> & isTrusted) const;

  /** The others follow their neighbours. */
  void
  FillIn(std::vector<Complex> & stretch, const std::vector<bool> & isTrusted) const;

  const DataManager & m_Data;
  SpeckleKernels &    m_Kernels;
  int                 m_Width;
  int                 m_Height;
  NodeGrid            m_Grid;
  int                 m_Coarsening; ///< from half the size to that of the search
  Still               m_Coarse;
  MotionSearch        m_Search;
  Buffer              m_Memory;
  float *             m_Moved{};
  Complex *           m_Nodes{};
  PatchMatch *        m_Matches{};
};
} // namespace itk::optics

#endif
