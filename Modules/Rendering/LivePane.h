// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsLivePane_h
#define itkOpticsLivePane_h

#include "Rendering/Focusing.h"
#include "Rendering/Levels.h"
#include "Rendering/LiveFeed.h"
#include "Rendering/Monitors.h"
#include "Rendering/Pane.h"
#include "Rendering/PictureTexture.h"
#include "Workflow/detail/ValueDisplay.h"
#include "itkConvertWorkflow.h"

#include <vtkLineSource.h>

namespace itk::optics::view
{
/** The newest frame of a camera or a replay, as it is or reconstructed. A frame without an answer is shown as it is. */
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

  /** Why the picture is not what was asked for, or what is doubtful about it. */
  std::string
  Trouble() const;

  std::string
  Alert() const;

  LiveFeed feed;
  Monitors monitors;

private:
  /** Returns the values to show, where they were computed. */
  const DeviceReal &
  Compute();

  const DeviceReal &
  Reconstruct();

  std::string
  Refocus();

  std::string
  TakeReference();

  void
  SetColours(const std::string & style, const std::string & unit);

  void
  PlotProfile(const std::string & unit);

  cli::Invocation &        m_Invocation;
  HologramWorkflow &       m_Workflow;
  ConvertWorkflow::Pointer m_AsItIs{ ConvertWorkflow::New() };
  std::vector<std::string> m_Styles; ///< that the options allow
  std::string              m_Style;
  std::string              m_Shown; ///< the style of the picture
  std::string              m_Problem;
  OpticsFindings           m_Findings; ///< of the last reconstruction
  Focusing                 m_Focusing;
  bool                     m_AwaitsFocus;
  bool                     m_HasReference;
  Levels                   m_Levels;
  ValueDisplay             m_Display;
  ValueDisplay::Line       m_Line{ 0, 0.5, 1, 0.5 };
  std::string              m_Computed; ///< the frame and the settings of m_Values
  const DeviceReal *       m_Values{};
  std::string              m_Coloured; ///< what the table is for
  vtkNew<vtkLookupTable>   m_Table;
  vtkNew<vtkLineSource>    m_LineSource;
  PictureTexture           m_Texture;
};
} // namespace itk::optics::view

#endif
