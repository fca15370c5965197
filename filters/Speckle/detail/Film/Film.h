// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsFilm_h
#define itkOpticsFilm_h

#include "Speckle/detail/Film/Registration.h"

#include <deque>

namespace itk::optics
{
struct FilmSettings
{
  bool  registers{ true };
  bool  destretches{ true };
  int   patchSize{ 64 };
  int   window{ 21 }; ///< in frames
  float fill{ NAN };

  /** For frames of that size. */
  void
  Validate(std::size_t width, std::size_t height) const;
};

/** Steadies a series of pictures, and holds no more of it than a window.
 *
 * Each is registered with the one before it. The rigid motions add up, and are undone. So do the stretches, but only
 * what they differ by from their trend over the window is undone, so that the Sun's own flows stay. */
class Film
{
public:
  enum class Fate : std::uint8_t
  {
    Registered,
    Lost, ///< it has no channels
    Blank,
    Unlike ///< those before it; it moves as they did
  };

  struct Findings
  {
    Fate        fate;
    RigidMotion motion;
    double      stretch; ///< rms, in pixels
  };

  /** `data` and `kernels` must outlive it. */
  Film(const DataManager &                data,
       SpeckleKernels &                   kernels,
       const FilmSettings &               settings,
       const std::array<std::size_t, 3> & size);

  /** The frame that must be added before that one can be shown, if there is any. */
  std::optional<std::size_t>
  Lacks(std::size_t frame) const;

  /** Takes the next frame, which lies on the device. Its first channel is registered, and the others go with it. */
  void
  Add(std::deque<Buffer> channels);

  /** Writes each channel to the device, and lets go of what later frames do not need. */
  Findings
  Show(std::size_t frame, const std::vector<float *> & channels);

private:
  struct Frame
  {
    std::deque<Buffer> channels;
    Displacement       whole; ///< from the first frame
    Fate               fate{};
  };

  /** A run of frames that are registered with each other. */
  struct Scene
  {
    std::shared_ptr<Registration::Likeness> last;
    Displacement                            whole;  ///< of the last, from the film's first frame
    std::vector<Complex>                    jitter; ///< of the last, as far as it was known then
    std::size_t                             frames{};
  };

  /** The frames from the first to before the second. */
  std::pair<std::size_t, std::size_t>
  WindowOf(std::size_t frame) const;

  Frame &
  At(std::size_t frame)
  {
    return m_Frames[frame - m_FirstHeld];
  }

  /** What the stretch of a frame differs by from the trend of those in a window. */
  std::vector<Complex>
  JitterOf(std::size_t frame, std::pair<std::size_t, std::size_t> window);

  /** Of the next frame. */
  Fate
  Register(std::shared_ptr<Registration::Likeness> likeness);

  const DataManager &        m_Data;
  SpeckleKernels &           m_Kernels;
  FilmSettings               m_Settings;
  std::array<std::size_t, 3> m_Size;
  Registration               m_Registration;
  std::deque<Frame>          m_Frames;
  std::size_t                m_FirstHeld{};

  Scene                                   m_Scene;
  Scene                                   m_Former;   ///< the longest before it, which may return from behind a cloud
  std::shared_ptr<Registration::Likeness> m_Stranger; ///< of a later frame that was unlike both
};
} // namespace itk::optics

#endif
