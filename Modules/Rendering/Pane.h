// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsPane_h
#define itkOpticsPane_h

#include "Rendering/Control.h"
#include "Rendering/Legend.h"
#include "itkImageBase.h"
#include "itkOpticsFindings.h"

#include <vtkActor.h>
#include <vtkCamera.h>
#include <vtkPlaneSource.h>

#include <optional>

class vtkOpenGLRenderWindow;

namespace itk::optics::view
{
/** One picture in the window, with its caption, its scale bar and its legend. In the scene the picture's longer side
 * is 1. */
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
  Advance(std::size_t /*frame*/)
  {}

  /** Goes to one picture of its film. False if it has no more. */
  virtual bool
  GoToPicture(std::size_t /*number*/)
  {
    return false;
  }

  /** A name in the current folder that no file has, after the input's. */
  std::string
  FreeName(const std::string & kind, const std::string & ending) const;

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

  /** Takes its camera, and places caption, scale bar and legend. The viewport is set. The caption leaves `corner`
   * pixels free. */
  void
  Arrange(vtkCamera & flatCamera, double corner);

  /** What the caption takes at the top of the viewport, and the bars at its bottom, in pixels. */
  std::array<double, 2>
  Margins() const;

  /** Makes a surface fit between the margins. */
  void
  ResetOwnCamera();

protected:
  /** Gives the picture the shape of `grid`. Without `hasPitch` the scale bar counts pixels. */
  void
  Place(const ImageBase<3> & grid, bool hasPitch, double magnification = 1);

  vtkNew<vtkRenderer> m_Renderer;
  vtkNew<vtkActor>    m_Picture;
  Legend              m_Legend{ *m_Renderer };
  std::string         m_Detail;        ///< follows the file's name in the caption
  double              m_TextRows{ 1 }; ///< that are kept free above the picture
private:
  bool
  StacksBars() const;

  std::string            m_Name;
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
