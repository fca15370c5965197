// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsBurstRestorer_h
#define itkOpticsBurstRestorer_h

#include "Workflow/detail/BurstCalibration.h"
#include "Workflow/detail/FilmHeader.h"
#include "itkBurstImageFilterBase.h"

namespace itk::optics
{
/** Reads the bursts of a SpeckleWorkflow's recording, and restores one at a time. */
class BurstRestorer
{
public:
  static constexpr const char * NarrowBand = "NarrowBand";

  struct Restored
  {
    std::vector<const DataObject *> images; ///< the burst's, and the narrow band's if there is one
    OpticsFindings                  findings;
  };

  BurstRestorer(SeriesEngine & engine, const SpeckleWorkflow & settings)
    : m_Engine(engine)
    , m_Settings(settings)
  {}

  /** For Prepare: checks the inputs against each other. */
  void
  Open(const BurstPlan & plan);

  /** The images are valid until the next call. Meanwhile the burst after this one is read. */
  Restored
  Restore(std::size_t burst);

private:
  using Frames = std::vector<DataObject::ConstPointer>; ///< of each channel

  template <typename TBurst>
  Frames
  Take(std::size_t burst);

  template <typename TBurst>
  Restored
  RestoreAs(std::size_t burst);

  template <typename TBurst>
  Restored
  Run(BurstImageFilterBase<TBurst, FrameImage> &               filter,
      const TBurst &                                           frames,
      const OpticsDeviceImage<typename TBurst::PixelType, 3> * uploaded = nullptr);

  /** Returns the frames on the GPU, or null on the CPU. */
  template <typename TBurst>
  const OpticsDeviceImage<typename TBurst::PixelType, 3> *
  CalibrateWhileUploading(const TBurst & frames);

  SeriesEngine &              m_Engine;
  const SpeckleWorkflow &     m_Settings;
  std::vector<SeriesInput>    m_Channels;
  std::vector<std::size_t>    m_Starts;
  SeriesHeader                m_Burst;  ///< the main input's, with the frames of one burst
  PixelType                   m_Type{}; ///< which holds the pixels of all inputs
  BurstCalibration            m_Calibration{ m_Engine, m_Settings };
  BurstCalibration            m_NarrowCalibration{ m_Engine, m_Settings, NarrowBand };
  Cached<DataObject::Pointer> m_Star;
  DataObject::Pointer         m_Uploaded;
  Frames                      m_Ahead;
  std::size_t                 m_BurstAhead{};
  std::future<void>           m_Arrival;
};
} // namespace itk::optics

#endif
