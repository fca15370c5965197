// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsMonitors_h
#define itkOpticsMonitors_h

#include "Holography/detail/FrameMonitor.h"
#include "Rendering/Overlay.h"
#include "itkOpticsLiveSource.h"

#include <future>

namespace itk::optics::view
{
/** The column beside a live picture: the camera's frame with its saturated parts, its spectrum, and a profile. */
class Monitors
{
public:
  Monitors();

  vtkRenderer &
  Renderer() const
  {
    return *m_Renderer;
  }

  /** A few times a second it has another thread look at the frame. With `atOnce` it looks now. `sideband` is the centre
   * and the radius in cycles a pixel, or zeros. */
  void
  Watch(const OpticsLiveFrame & frame, double fullScale, const std::array<double, 3> & sideband, bool atOnce);

  void
  Plot(std::vector<float> profile, const std::array<double, 2> & range, const std::string & unit);

  double
  SaturatedShare() const
  {
    return m_SaturatedShare;
  }

  /** The viewport is set. */
  void
  Arrange();

private:
  /** As red, green and blue. */
  struct Look
  {
    std::array<std::vector<std::uint8_t>, 2> colours;
    std::array<int, 2>                       widths{};
    double                                   saturatedShare{};
  };

  static Look
  LookAt(const Plane & frame, double fullScale, const std::array<double, 3> & sideband);

  void
  Show(const Look & look);

  vtkNew<vtkRenderer>      m_Renderer;
  std::array<Thumbnail, 2> m_Pictures;
  std::array<Label, 3>     m_Titles;
  Boxes                    m_Ground;
  Curve                    m_Curve;
  Label                    m_Top;
  std::vector<float>       m_Profile; ///< from 0 to 1
  std::string              m_TopText;
  double                   m_SaturatedShare{};

  std::chrono::steady_clock::time_point m_Looked;
  std::future<Look>                     m_Look;
};
} // namespace itk::optics::view

#endif
