// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsFrameOperations_h
#define itkOpticsFrameOperations_h

#include "Core/detail/Error.h"
#include "Holography/detail/FieldEngine.h"

/** The algorithms that are a single step over an image of any number of slices. */
namespace itk::optics
{
/** Both ports may be null. Returns the number of pixels in which the background is not above the dark frame. */
inline std::size_t
NormalizeHologram(FieldEngine & engine, DataManager & data, InputPort * background, InputPort * dark)
{
  const auto pixelsOf = [&](InputPort * port) { return port ? port->On(data.device).Row<float>(0) : nullptr; };
  engine.Bind(data);
  const Plane          frame = data.input.On(data.device);
  const NormalizeFrame step{
    {}, frame, pixelsOf(background), pixelsOf(dark), data.output.On(data.device).Row<float>(0)
  };
  const auto unlit = static_cast<std::size_t>(engine.Total(LatticeOf(frame), step)[NormalizeFrame::Unlit]);
  if (unlit == static_cast<std::size_t>(LatticeOf(frame).Count()))
  {
    throw Error(dark ? "the background is nowhere brighter than the dark frame"
                     : "the background is dark in every pixel");
  }
  return unlit;
}

inline void
DisplayPhase(FieldEngine & engine, DataManager & data)
{
  engine.Bind(data);
  const Plane field = data.input.On(data.device);
  engine.Run(LatticeOf(field),
             MapPhaseToGrey{ field.Row<Complex>(0), data.output.On(data.device).Row<std::uint8_t>(0) });
}
} // namespace itk::optics

#endif
