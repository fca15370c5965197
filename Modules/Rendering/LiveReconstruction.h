// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsLiveReconstruction_h
#define itkOpticsLiveReconstruction_h

#include "Commands/Invocation.h"
#include "Rendering/ColourMaps.h"
#include "Rendering/Focusing.h"
#include "Workflow/detail/QuantityStage.h"
#include "itkConvertWorkflow.h"
#include "itkOpticsLiveSource.h"

namespace itk::optics::view
{
/** One of --show. */
struct LiveStyle
{
  std::string name;
  std::string caption;
  Quantity    quantity;
  std::string unit;
  ColourMap   colours;
};

/** From a camera's frame to the values that are shown. A frame without an answer is shown as it is. */
class LiveReconstruction
{
public:
  explicit LiveReconstruction(cli::Invocation & invocation);

  /** Returns them where they were computed, anew only if the frame or a setting has changed. */
  const DeviceReal &
  Of(const OpticsLiveFrame & frame, bool hasPitch);

  /** Of those values. */
  const LiveStyle &
  Style() const
  {
    return m_Styles[m_Problem.empty() ? m_Wanted : 0];
  }

  bool
  IsRaw() const
  {
    return Style().quantity == Quantity::Unchanged;
  }

  void
  NextStyle()
  {
    m_Wanted = (m_Wanted + 1) % m_Styles.size();
  }

  /** Returns what to tell the user. */
  std::string
  Refocus(const OpticsLiveFrame & frame);

  /** Null drops it. So does a frame that cannot be one, for which it throws. */
  void
  SetReference(const DataObject * frame);

  bool
  HasReference() const
  {
    return m_HasReference;
  }

  /** Why the values are not those that were asked for, or what is doubtful about them. */
  std::string
  Trouble() const;

  /** Its centre and its radius in cycles a pixel of such frames, or zeros. */
  std::array<double, 3>
  Sideband(const SeriesHeader & frames) const;

  /** The threads for further work on the values, once there are some. */
  const Host &
  GetHost() const
  {
    return m_AsItIs->GetEngine().data.host;
  }

  void
  Describe(OpticsFindings & report) const;

  HologramWorkflow & workflow;
  Focusing           focusing;

private:
  const DeviceReal &
  Push(const DataObject * frame, Quantity quantity);

  const DeviceReal &
  Reconstruct(const OpticsLiveFrame & frame, bool hasPitch);

  const DeviceReal &
  Compute(const OpticsLiveFrame & frame, bool hasPitch);

  cli::Invocation &        m_Invocation;
  ConvertWorkflow::Pointer m_AsItIs{ ConvertWorkflow::New() };
  std::vector<LiveStyle>   m_Styles; ///< that the options allow, from the raw one on
  std::size_t              m_Wanted;
  std::string              m_Problem;
  OpticsFindings           m_Findings; ///< of the last reconstruction
  bool                     m_AwaitsFocus;
  bool                     m_HasReference;
  std::string              m_Computed; ///< the frame and the settings of m_Values
  const DeviceReal *       m_Values{};
};
} // namespace itk::optics::view

#endif
