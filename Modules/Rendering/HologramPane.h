// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsHologramPane_h
#define itkOpticsHologramPane_h

#include "Commands/Invocation.h"
#include "Rendering/Focusing.h"
#include "Rendering/Levels.h"
#include "Rendering/Pane.h"
#include "Rendering/PictureTexture.h"
#include "itkHologramWorkflow.h"

namespace itk::optics::view
{
/** A hologram that is reconstructed anew with every change: the interactive program of Ahrenberg et al. */
class HologramPane final : public Pane
{
public:
  HologramPane(cli::Invocation & invocation, const std::vector<std::string> & paths);

  std::vector<Control>
  Controls() override;

  std::string
  Press(const std::string & key) override;

  void
  Update(vtkOpenGLRenderWindow & window) override;

  void
  Advance(std::size_t frame) override;

  /** Through the series, or for a single hologram through the focus. */
  bool
  GoToPicture(std::size_t number) override;

  void
  Describe(OpticsFindings & report, const std::string & prefix) const override;

  std::optional<std::string>
  Save(const std::string & path) override;

private:
  /** Queues the picture for the controls' state. */
  void
  Reconstruct();

  /** Returns what to tell the user. */
  std::string
  Focus();

  void
  AddApertureControls(std::vector<Control> & controls);

  void
  PlaceAperture();

  cli::Invocation &          m_Invocation;
  HologramWorkflow::Pointer  m_Workflow;
  OpticsFindings             m_Findings; ///< of the last picture
  std::array<std::size_t, 3> m_Size{};   ///< of a hologram, and their number

  std::size_t                     m_Frame{};
  Focusing                        m_Focusing;
  bool                            m_ShowsPhase{};
  Levels                          m_Levels;
  std::array<double, 2>           m_ApertureSides{ 1, 1 };     ///< as parts of the hologram's
  std::array<double, 2>           m_AperturePlace{ 0.5, 0.5 }; ///< as parts of the room that is left
  const PictureTexture::Picture * m_OnDevice{};
  PictureTexture                  m_Texture;
};
} // namespace itk::optics::view

#endif
