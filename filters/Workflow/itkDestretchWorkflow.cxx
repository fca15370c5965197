// SPDX-License-Identifier: Apache-2.0
#include "itkDestretchWorkflow.h"

#include "Workflow/detail/BurstCalibration.h"
#include "Workflow/detail/FilmHeader.h"
#include "Workflow/detail/FilmStage.h"
#include "Workflow/detail/FrameLoader.h"

namespace itk
{
namespace optics
{
namespace
{
class DestretchEngine final : public SeriesEngine
{
public:
  explicit DestretchEngine(DestretchWorkflow & workflow)
    : SeriesEngine(workflow)
    , m_Settings(workflow)
  {}

private:
  double
  CoreSeconds() override
  {
    return 400 * NanosecondEach();
  }

  void
  Prepare() override
  {
    const SeriesInput input = MainInput();
    RequireBurst(input.header);
    if (input.header.size[2] < 2)
    {
      throw Error(input.header.name + " holds a single frame; a film needs at least two");
    }
    m_Plan = BurstPlan(input.header, 1);
    SeriesHeader header = HeaderOfFilm(input.header, m_Plan);
    header.SetPitch(m_Settings.GetPixelPitch());
    Declare(Result, header);
    m_Film.Open(m_Settings, { Result });
    m_Frames.Open(input, header, 1);
  }

  void
  Compute(std::size_t frame) override
  {
    m_Film.Emit(frame, [&](std::size_t next) {
      m_Frames.Load(m_Plan.starts[next]);
      return std::vector<const DataObject *>{ m_Frames.real };
    });
  }

  void
  Conclude(OpticsFindings & all) const override
  {
    m_Film.Describe(all);
  }

  const DestretchWorkflow & m_Settings;
  BurstPlan                 m_Plan;
  FrameLoader               m_Frames{ *this };
  FilmStage                 m_Film{ *this };
};
} // namespace
} // namespace optics

DestretchWorkflow::DestretchWorkflow()
  : OpticsSeriesFilter("destretch")
{
  this->SetEngine(std::make_unique<optics::DestretchEngine>(*this));
}
} // namespace itk
