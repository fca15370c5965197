// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsHologramPane_h
#define itkOpticsHologramPane_h

#include "Commands/HologramInput.h"
#include "Commands/HologramOptics.h"
#include "Rendering/Levels.h"
#include "Rendering/Pane.h"
#include "Rendering/PictureTexture.h"
#include "itkFresnelPropagationImageFilter.h"
#include "itkHologramViewImageFilter.h"
#include "itkPhaseDisplayImageFilter.h"
#include "itkWavefrontFlatteningImageFilter.h"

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

  std::string
  Update(vtkOpenGLRenderWindow & window) override;

  void
  Advance(std::size_t frame) override;

  void
  Describe(cli::Report & report, const std::string & prefix) const override;

  std::optional<std::string>
  Save(const std::string & path) override;

private:
  using Picture = Image<unsigned char, 3>;

  template <typename TImage>
  struct Filters
  {
    typename HologramViewImageFilter<TImage>::Pointer       view{ HologramViewImageFilter<TImage>::New() };
    typename FresnelPropagationImageFilter<TImage>::Pointer propagation{ FresnelPropagationImageFilter<TImage>::New() };
  };

  void
  LoadFrame();

  /** Returns what to tell the user. */
  std::string
  Focus();

  /** Queues the reconstruction, and returns its sampling warning. */
  template <typename TImage>
  std::string
  Reconstruct(const Filters<TImage> & filters, const TImage & hologram);

  /** The axes and the light, for what does not need a filter. */
  PropagationSettings
  Settings() const;

  Control
  DistanceControl();

  void
  AddApertureControls(std::vector<Control> & controls);

  void
  PlaceAperture();

  cli::Invocation &          m_Invocation;
  cli::HologramInput         m_Input;
  cli::HologramOptics::Range m_Range; ///< of the slider and of autofocus
  cli::HologramOptics        m_Optics;
  io::LoadedImage            m_Hologram;
  std::size_t                m_Frame{};
  std::size_t                m_LoadedFrame{};
  double                     m_Distance{};
  bool                       m_ShowsPhase{};
  Levels                     m_Levels;
  std::array<double, 2>      m_ApertureSides{ 1, 1 };     ///< as parts of the hologram's
  std::array<double, 2>      m_AperturePlace{ 0.5, 0.5 }; ///< as parts of the room that is left

  Filters<io::RealImage>                                    m_OfFrame;
  Filters<io::ComplexImage>                                 m_OfField;
  WavefrontFlatteningImageFilter<io::ComplexImage>::Pointer m_Flattener{
    WavefrontFlatteningImageFilter<io::ComplexImage>::New()
  };
  PhaseDisplayImageFilter<io::ComplexImage>::Pointer m_PhaseDisplay{ PhaseDisplayImageFilter<io::ComplexImage>::New() };
  PictureTexture::Picture *                          m_OnDevice{};
  Picture *                                          m_OnHost{};
  PictureTexture                                     m_Texture;
};
} // namespace itk::optics::view

#endif
