// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsLiveSource_h
#define itkOpticsLiveSource_h

#include "itkDataObject.h"
#include "itkOpticsBackends.h"
#include "itkOpticsCompatibility.h"
#include "itkOpticsFindings.h"
#include "itkVector.h"

#include <chrono>
#include <optional>

namespace itk
{
namespace optics
{
struct SeriesHeader;
namespace io
{
class Grabber;
}
} // namespace optics

/** One frame of an OpticsLiveSource. Its memory is used again once the last holder has let go of the image. */
struct OpticsLiveFrame
{
  DataObject::ConstPointer image;    ///< an itk::Image of the camera's pixel type, with three axes and one slice
  SizeValueType            number{}; ///< from 0 at the start; lost frames count too
  double                   time{};   ///< in seconds after the first frame, by the camera's clock
  std::chrono::steady_clock::time_point arrival;
  std::chrono::system_clock::time_point date; ///< of the arrival
};

/** \class OpticsLiveSource
 * \brief Base of the sources whose frames come at their own pace, whether or not anybody is ready.
 *
 * A thread takes each frame as it comes, and queues it both for Next() and for the recording, so that neither holds
 * the other up. A frame that finds a queue full is lost to it, and listed in the findings.
 *
 * \code
 * source->Start();
 * while (const auto frame = source->Next())
 * {
 *   workflow->Push(frame->image);
 * }
 * \endcode
 *
 * Settings take effect at Start(). Use a source from one thread at a time.
 *
 * \sa OpticsGenICamSource, OpticsReplaySource
 * \ingroup Optics
 */
class OpticsLiveSource : public Object
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(OpticsLiveSource);

  using Self = OpticsLiveSource;
  using Superclass = Object;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;
  using PairType = Vector<double, 2>;

  itkOverrideGetNameOfClassMacro(OpticsLiveSource);

  /** The frames after which it ends, lost ones included. Zero, the default, is no end. */
  itkSetMacro(Count, SizeValueType);
  itkGetConstMacro(Count, SizeValueType);

  /** The most memory that each queue takes, in bytes. The default is 2 GB; it is taken only as frames wait. */
  itkSetMacro(BufferSize, SizeValueType);
  itkGetConstMacro(BufferSize, SizeValueType);

  /** For a display: Next() gives the newest frame, and those before it are passed over. Off by default. */
  itkSetMacro(NewestOnly, bool);
  itkGetConstMacro(NewestOnly, bool);
  itkBooleanMacro(NewestOnly);

  /** The frames' spacing. Zero, the default, leaves it as it is. */
  itkSetMacro(PixelPitch, PairType);
  itkGetConstMacro(PixelPitch, PairType);

  /** Where the frames will be computed; for a GPU their memory is pinned. */
  itkSetMacro(Backend, OpticsEnums::Backend);
  itkGetConstMacro(Backend, OpticsEnums::Backend);

  void
  Start();

  /** No more frames are taken. Those that wait still go to Next() and to the recording. */
  void
  Stop();

  /** Waits for a frame, for up to so many seconds. Gives nothing after that, and after the last. If the camera has
   * failed, it throws once all frames before that have been taken. */
  std::optional<OpticsLiveFrame>
  Next(double timeout = INFINITY);

  /** Whether Next() will give no more. */
  bool
  HasEnded() const;

  /** Appends every frame from now on, or from the start, to a .nrrd in its own type, and its time to NAME.times.csv.
   * Both replace what is there, and are valid at all times. */
  void
  StartRecording(const std::string & fileName);

  /** Waits until all frames so far are on the disk. Throws if the recording has failed; it has the frames until then.
   */
  void
  StopRecording();

  struct Status
  {
    SizeValueType frames{};      ///< that the camera has made
    SizeValueType lost{};        ///< of those, to Next()
    bool          isRecording{}; ///< false after a failure too
    SizeValueType recorded{};    ///< by the last recording
    SizeValueType lostToRecording{};
  };

  Status
  GetStatus() const;

  /** camera, camera_frames, frames_per_second_in, lost_frames and lost_ranges; the last two also under recording/. Lost
   * frames get a warning. */
  OpticsFindings
  GetFindings() const;

  /** Of one frame, once it has started. */
  const optics::SeriesHeader &
  GetHeader() const;

protected:
  OpticsLiveSource();
  ~OpticsLiveSource() override;

  virtual std::unique_ptr<optics::io::Grabber>
  Open() = 0;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;

private:
  struct Run;

  SizeValueType        m_Count{};
  SizeValueType        m_BufferSize{ 2'000'000'000 };
  bool                 m_NewestOnly{};
  PairType             m_PixelPitch{};
  OpticsEnums::Backend m_Backend{ OpticsBackends::GetDefault() };
  std::unique_ptr<Run> m_Run;
};
} // namespace itk

#endif
