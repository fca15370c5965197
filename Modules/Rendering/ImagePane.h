// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsImagePane_h
#define itkOpticsImagePane_h

#include "Commands/Invocation.h"
#include "Core/detail/SeriesInput.h"
#include "Rendering/Levels.h"
#include "Rendering/Pane.h"

#include <vtkImageData.h>
#include <vtkLookupTable.h>

#include <vtkTexture.h>

namespace itk::optics::view
{
/** A stored result, a slice at a time: in grey, under a colour map, or as a surface. */
class ImagePane final : public Pane
{
public:
  /** `style` is one of --show. Without `takesOptions` it leaves --gamma and --thresholds to a hologram beside it. */
  ImagePane(cli::Invocation & invocation, const std::string & path, std::string style, bool takesOptions);

  std::vector<Control>
  Controls() override;

  std::string
  Press(const std::string & key) override;

  void
  Update(vtkOpenGLRenderWindow & window) override;

  void
  Advance(std::size_t frame) override
  {
    m_Slice = frame % m_Slices;
  }

  bool
  GoToPicture(std::size_t number) override
  {
    m_Slice = std::min(number, m_Slices - 1);
    return number < m_Slices;
  }

  void
  Describe(OpticsFindings & report, const std::string & prefix) const override;

  bool
  IsFlat() const override
  {
    return m_Style != "surface";
  }

private:
  void
  Read(cli::Invocation & invocation, const std::string & path);

  /** Whether the values are the argument of a complex field. */
  bool
  ShowsArgument() const
  {
    return m_Field && (m_Style == "phase" || m_Style == "surface");
  }

  bool
  ShowsColours() const
  {
    return m_Header.isColour && m_Style == "grey";
  }

  /** Of pixel `at` of all slices. */
  float
  ValueAt(std::size_t at) const;

  /** The automatic thresholds and their sliders' ends, which hold for all slices. */
  void
  Survey();

  void
  FillSlice(const Levels::Range & range);

  void
  BuildSurface(const Levels::Range & range);

  SeriesHeader          m_Header;
  RealImage::Pointer    m_Real;
  ComplexImage::Pointer m_Field; ///< in its place
  std::string           m_Style;
  std::size_t           m_Slices{ 1 };
  std::size_t           m_Slice{};
  std::size_t           m_Channel{}; ///< of a colour file, the one that varies most
  Levels                m_Levels;
  Levels::Range         m_Automatic{};
  Levels::Range         m_Span{};
  bool                  m_IsCyclic{};

  /** The style, slice, gamma and thresholds of the scene. */
  std::tuple<std::string, std::size_t, double, Levels::Range> m_Shown;

  vtkNew<vtkImageData>   m_Values;
  vtkNew<vtkLookupTable> m_Table;
  vtkNew<vtkTexture>     m_Texture;
  vtkNew<vtkActor>       m_Surface;
};
} // namespace itk::optics::view

#endif
