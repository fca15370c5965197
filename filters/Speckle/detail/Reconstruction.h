// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsReconstruction_h
#define itkOpticsReconstruction_h

#include "Speckle/detail/ReferenceStar.h"
#include "Speckle/detail/SeeingMap.h"
#include "Speckle/detail/TileSharing.h"
#include "Speckle/detail/WorkPlan.h"

#include <optional>

namespace itk::optics
{
/** One run over one burst. */
class Reconstruction
{
public:
  Reconstruction(DataManager &           data,
                 SpeckleKernels &        kernels,
                 const SpeckleSettings & settings,
                 const Burst &           burst,
                 Tiling                  tiling,
                 const Calibration *     calibration,
                 const CorrectionFit *   correction);

  void
  AddStar(const ReferenceStar & star);

  /** `result` lies on the device. */
  void
  AddNarrowBand(const Burst & burst, bool flatHasDark, const Plane & result);

  /** What Run() took, or tried to. */
  std::size_t
  WorkBytes() const;

  /** See FitStages for `room`. */
  SpeckleFindings
  Run(Buffer & memory, std::size_t room, TileSharing & sharing);

private:
  struct NarrowBand
  {
    PreparedBurst prepared;
    bool          flatHasDark;
    Plane         result;
  };

  void
  Allot(Buffer & memory, std::size_t room);

  PreparedBurst
  Survey(const Burst & burst, const SpeckleSettings & settings, const std::string & name, SpeckleFindings & findings);

  /** Leaves both with the frames that are sound in both. */
  void
  SurveyNarrowBand(NarrowBand & narrow, PreparedBurst & broad);

  TileSolver
  Begin(const Stage & stage, const PreparedBurst & prepared);

  std::vector<Shift>
  AlignFrames(const PreparedBurst & prepared, const Stage & stage);

  /** Frames that were exposed together move together. Too little light or motion shows nothing. */
  void
  RequireSameMotion(const PreparedBurst & narrow, const std::vector<Shift> & broad);

  void
  WarnOfFrames(const PreparedBurst & prepared, const std::vector<Shift> & shifts);

  void
  MeasureStar();

  /** The first tile is the one nearest to the lock point, or else to the centre of contrast, since others may borrow
   * its seeing. In an extended scene that is none at the border, where image motion spoils the fit. */
  std::vector<int>
  OrderOfTiles(const PreparedBurst & prepared, bool isCompact);

  void
  MakeMosaic(const PreparedBurst &      prepared,
             const std::vector<Shift> & shifts,
             const Plane &              result,
             TileSharing &              sharing);

  /** This process's tiles of a round, which may be none. */
  const float *
  Reconstruct(TileSolver &               solver,
              TileSharing &              sharing,
              const std::vector<Shift> & shifts,
              std::optional<SeeingMap> & map);

  /** Every process judges all tiles, since one may borrow the seeing of any before it. */
  void
  JudgeRound(TileSharing & sharing, const std::vector<RingProfile> & profiles, SeeingMap & map);

  DataManager &           m_Data;
  SpeckleKernels &        m_Kernels;
  const SpeckleSettings & m_Settings;
  Burst                   m_Burst;
  Tiling                  m_Tiling;
  const Calibration *     m_Calibration; ///< null for shift-and-add
  const CorrectionFit *   m_Correction;  ///< null if there is no adaptive optics
  std::vector<Stage>      m_Stages;      ///< the burst's search and its tiles, and the same of the star
  char *                  m_MosaicMemory{};
  char *                  m_Memory{}; ///< of one stage after the other

  SpeckleFindings m_Findings;

  std::vector<RingProfile> m_Profiles; ///< of the tiles in hand
  std::vector<float>       m_Gains;    ///< likewise

  const ReferenceStar *     m_Star{};
  ReferenceStar::Findings   m_OfStar{};
  std::optional<NarrowBand> m_Narrow;
};
} // namespace itk::optics

#endif
