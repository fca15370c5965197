// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsPane_h
#define itkOpticsPane_h

#include "Rendering/Control.h"
#include "Rendering/Overlay.h"
#include "itkImageBase.h"
#include "itkOpticsFindings.h"

#include <vtkActor.h>
#include <vtkCamera.h>
#include <vtkPlaneSource.h>

#include <optional>

class vtkOpenGLRenderWindow;

namespace itk::optics::view
{
/** One picture in the window, with its caption and its scale bar. In the scene the picture's longer side is 1. */
class Pane
{
public:
  explicit Pane(const std::string & path);
  Pane(const Pane &) = delete;
  Pane &
  operator=(const Pane &) = delete;
  virtual ~Pane() = default;

  virtual std::vector<Control>
  Controls() = 0;

  /** For keys that are not a control's. Returns what to tell the user, if anything. */
  virtual std::string
  Press(const std::string & key) = 0;

  /** Brings the scene up to date, with the window's context current. */
  virtual void
  Update(vtkOpenGLRenderWindow & window) = 0;

  /** Changes what a frame of a benchmark should. */
  virtual void
  Advance(std::size_t frame) = 0;

  /** Adds its state under `prefix`. */
  virtual void
  Describe(OpticsFindings & report, const std::string & prefix) const = 0;

  /** Writes its picture at full resolution. Returns the options that would make it again, or nothing if it has none. */
  virtual std::optional<std::string>
  Save(const std::string & /*path*/)
  {
    return std::nullopt;
  }

  /** Whether it is a picture that is moved, and not a surface that is turned. */
  virtual bool
  IsFlat() const
  {
    return true;
  }

  vtkRenderer &
  Renderer() const
  {
    return *m_Renderer;
  }

  /** The width and the height in the scene. */
  const std::array<double, 2> &
  Extent() const
  {
    return m_Extent;
  }

  /** Takes its camera, and places caption and scale bar. The viewport is set. */
  void
  Arrange(vtkCamera & flatCamera);

  /** Makes a surface fit the viewport, which is `aspect` times as wide as it is high. */
  void
  ResetOwnCamera(double aspect);

protected:
  /** Gives the picture the shape of `grid`. Without `hasPitch` the scale bar counts pixels. */
  void
  Place(const ImageBase<3> & grid, bool hasPitch);

  vtkNew<vtkActor> m_Picture;
  std::string      m_Detail; ///< follows the file's name in the caption

private:
  std::string            m_Name;
  vtkNew<vtkRenderer>    m_Renderer;
  vtkNew<vtkPlaneSource> m_Plane;
  vtkNew<vtkCamera>      m_OwnCamera;
  Label                  m_Caption;
  Boxes                  m_BarBacking;
  Boxes                  m_Bar;
  Label                  m_BarLabel;
  std::array<double, 2>  m_Extent{ 1, 1 };
  double                 m_UnitLength{ 1 }; ///< of the scene, in millimetres or in pixels
  bool                   m_HasPitch{};
};
} // namespace itk::optics::view

#endif
