// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsLivePane_h
#define itkOpticsLivePane_h

#include "Rendering/Levels.h"
#include "Rendering/LiveFeed.h"
#include "Rendering/LiveReconstruction.h"
#include "Rendering/Monitors.h"
#include "Rendering/Pane.h"
#include "Rendering/PictureTexture.h"
#include "Workflow/detail/ValueDisplay.h"

#include <vtkLineSource.h>

namespace itk::optics::view
{
/** The newest frame of a camera or a replay, under a colour map and with the line of its profile. */
class LivePane final : public Pane
{
public:
  /** Without `loops`, a replay ends with its series. */
  LivePane(cli::Invocation & invocation, bool loops);

  std::vector<Control>
  Controls() override;

  std::string
  Press(const std::string & key) override;

  void
  Update(vtkOpenGLRenderWindow & window) override;

  void
  Describe(OpticsFindings & report, const std::string & prefix) const override;

  /** Moves the end of the profile to a point of the scene, and with `isStart` its start too. */
  void
  DrawProfileTo(double x, double y, bool isStart);

  std::string
  Alert() const;

  LiveFeed           feed;
  LiveReconstruction reconstruction;
  Monitors           monitors;

private:
  std::string
  TakeReference();

  void
  SetColours(const LiveStyle & style);

  void
  PlotProfile(const std::string & unit);

  std::string             m_Shown; ///< the style of the picture
  Levels                  m_Levels;
  ValueDisplay            m_Display{ reconstruction.GetHost() };
  ValueDisplay::Line      m_Line{ 0, 0.5, 1, 0.5 };
  Pace::Clock::time_point m_Sampled;
  std::string             m_Coloured; ///< what the table is for
  vtkNew<vtkLookupTable>  m_Table;
  vtkNew<vtkLineSource>   m_LineSource;
  PictureTexture          m_Texture;
};
} // namespace itk::optics::view

#endif
