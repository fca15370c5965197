// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsLiveResults_h
#define itkOpticsLiveResults_h

#include "Commands/Invocation.h"
#include "Core/detail/SeriesEngine.h"
#include "IO/Live/GrowingSeries.h"

namespace itk::optics::cli
{
/** The outputs of a run whose length is not known. Each grows as NAME.part.nrrd, and gets its own format at the end.
 * One frame is written while the next is computed. */
class LiveResults
{
public:
  /** `count` is the most frames that will come, or zero. */
  LiveResults(Invocation & invocation, std::size_t count);

  /** Appends the results that `push` has the engine make of a frame. */
  void
  Take(const SeriesEngine &                            engine,
       const OpticsLiveFrame &                         frame,
       const std::function<void(const SeriesSink &)> & push);

  /** For a frame without an answer. */
  void
  AppendNothing(const OpticsLiveFrame & frame);

  /** The results so far are noise. They are replaced when the next frame has an answer. */
  void
  Disown()
  {
    m_WereDark = true;
  }

  /** Whether any frame has had an answer. */
  bool
  HaveBegun() const
  {
    return !m_Parts.empty();
  }

  /** Waits until the last frame is written. */
  void
  Flush();

  /** Completes the outputs. `end` is the camera's first frame that did not come. Returns how many they have. */
  std::size_t
  Finish(std::size_t end);

private:
  using Pixels = std::map<std::string, std::shared_ptr<void>>;

  struct Part
  {
    SeriesHeader                       header;
    std::unique_ptr<io::GrowingSeries> file;
    std::shared_ptr<void>              nothing;
  };

  /** For the first frame with an answer. Any results before it were of the dark, and become NaN. */
  void
  Begin(const SeriesEngine & engine);

  void
  Append(const Pixels & pixels, OpticsLiveFrame frame);

  void
  Complete(const std::string & name, Part & part);

  Invocation &                 m_Invocation;
  std::size_t                  m_Count;
  std::shared_ptr<HostPool>    m_Pool;
  std::map<std::string, Part>  m_Parts;
  std::vector<OpticsLiveFrame> m_Early; ///< without an answer, before the first that has one
  bool                         m_WereDark{};
  std::future<void>            m_Writing;
  BackgroundThread             m_Writer;
};
} // namespace itk::optics::cli

#endif
