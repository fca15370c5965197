// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsBurstSurvey_h
#define itkOpticsBurstSurvey_h

#include "Core/detail/Arena.h"
#include "Core/detail/DataManager.h"
#include "Speckle/detail/SpeckleKernels.h"
#include "Speckle/detail/SpeckleSettings.h"

namespace itk::optics
{
/** A burst that is ready to be cut into tiles. */
struct PreparedBurst
{
  Burst               burst;
  std::vector<int>    frames; ///< those to use
  double              level{};
  double              deviation{};
  double              noise{};  ///< the part of that which differs from pixel to pixel
  Pair<double>        centre{}; ///< of the contrast, in pixels
  double              spread{}; ///< the rms distance of the contrast from there, within a frame
  std::vector<Shift>  wander{}; ///< of that centre, from frame to frame
  std::vector<double> levels{}; ///< of each frame: the value that stands for `level`
  std::vector<double> gains{};  ///< of each frame, which undo a change of transparency
  bool                hasSky{}; ///< much of the field is empty

  /** Drops the frames that are not among those, which are sorted. */
  void
  KeepOnly(const std::vector<int> & wanted);
};

/** Looks over a burst once: finds the flat's level and what counts as a spike, and chooses the frames. */
class BurstSurvey
{
public:
  /** Takes its memory from `arena`. */
  BurstSurvey(Arena & arena, const Burst & burst);

  /** `name` is what warnings and errors call the burst. */
  PreparedBurst
  Run(const DataManager &     data,
      SpeckleKernels &        kernels,
      const SpeckleSettings & settings,
      const std::string &     name,
      SpeckleFindings &       findings);

private:
  static constexpr int FramesAtOnce = 128;

  void
  LevelFlat(const DataManager & data, SpeckleKernels & kernels, bool flatHasDark);

  /** Returns the standard deviation of the noise. */
  double
  MeasureRoughness(const DataManager & data, SpeckleKernels & kernels);

  Burst                  m_Burst;
  SumCalibration::Sum *  m_Rows;
  SampleRoughness::Sum * m_Bends;
  PatchSummary *         m_Patches;
};
} // namespace itk::optics

#endif
