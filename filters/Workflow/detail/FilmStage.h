// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsFilmStage_h
#define itkOpticsFilmStage_h

#include "Core/detail/SeriesEngine.h"
#include "Speckle/detail/Film/Film.h"
#include "Workflow/detail/BadFrames.h"
#include "itkWorkflowEnums.h"

namespace itk::optics
{
/** Takes a workflow's frames through a Film to its outputs, and keeps the findings. */
class FilmStage
{
public:
  /** Makes a frame: an image for each output, on the host or on the device. It may throw a BadFrame. */
  using Source = std::function<std::vector<const DataObject *>(std::size_t frame)>;

  explicit FilmStage(SeriesEngine & engine)
    : m_Engine(engine)
  {}

  /** For Prepare. The workflow has the settings of itkOpticsFilmMacro, and the outputs are declared. */
  template <typename TWorkflow>
  void
  Open(const TWorkflow & workflow, const std::vector<std::string> & outputs)
  {
    Open({ workflow.GetSteadying() != WorkflowEnums::Steadying::Off,
           workflow.GetSteadying() == WorkflowEnums::Steadying::Destretch,
           static_cast<int>(workflow.GetPatchSize()),
           static_cast<int>(workflow.GetTrendLength()),
           static_cast<float>(workflow.GetFillValue()) },
         outputs);
  }

  /** For Compute. It asks `source` for each frame once, and for some before their turn. */
  void
  Emit(std::size_t frame, const Source & source);

  void
  Describe(OpticsFindings & findings) const;

private:
  void
  Open(const FilmSettings & settings, const std::vector<std::string> & outputs);

  std::deque<Buffer>
  CopiesOf(const std::vector<const DataObject *> & images) const;

  SeriesEngine &                             m_Engine;
  FilmSettings                               m_Settings;
  std::vector<std::string>                   m_Outputs;
  std::map<std::string, DeviceReal::Pointer> m_Images;
  KernelCache<SpeckleKernels>                m_Kernels;
  std::unique_ptr<Film>                      m_Film;
  BadFrames                                  m_Lost;
  BadFrames                                  m_Unmatched;
};
} // namespace itk::optics

#endif
