// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsFocusing_h
#define itkOpticsFocusing_h

#include "Options/Arguments.h"
#include "Rendering/Control.h"
#include "itkHologramWorkflow.h"

namespace itk::optics::view
{
/** A hologram's distance, with the range of its slider and of autofocus. */
class Focusing
{
public:
  Focusing(HologramWorkflow & workflow, const cli::Arguments & arguments);

  bool
  HasRange() const
  {
    return range[1] > range[0];
  }

  /** Sets the range about the distance. The workflow must have an input. */
  void
  ChooseRange();

  /** Has `compute` run the workflow with autofocus, and takes the distance of that frame. Returns what to tell the
   * user. */
  std::string
  Find(const std::function<void()> & compute, std::size_t frame = 0);

  Control
  MakeControl();

  double                distance;
  std::array<double, 2> range{};

private:
  /** A field that stays in the sensor's plane has none. */
  void
  NoteDepthOfField();

  HologramWorkflow & m_Workflow;
  double             m_DepthOfField{ INFINITY };
};
} // namespace itk::optics::view

#endif
