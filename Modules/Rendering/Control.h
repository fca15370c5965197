// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsControl_h
#define itkOpticsControl_h

#include <algorithm>
#include <cmath>
#include <functional>
#include <string>

namespace itk::optics::view
{
/** A value that the user changes, by its slider or by a pair of keys. */
struct Control
{
  std::string name;
  std::string lowerKey{}; ///< as X11 names it
  std::string higherKey{};

  /** The value as the slider's label shows it. */
  std::function<std::string()> text{};

  /** Where the slider stands, from 0 to 1. */
  std::function<double()>     position{};
  std::function<void(double)> moveTo{};

  /** Takes so many key steps up, or down. */
  std::function<void(int)> step{};
};

/** A control whose key step is `part` of its slider. */
inline Control
SteppedBy(double part, Control control)
{
  control.step = [=, position = control.position, moveTo = control.moveTo](int steps) {
    moveTo(std::clamp(position() + steps * part, 0.0, 1.0));
  };
  return control;
}

/** A control of `index`, which lies below `count`. */
inline Control
IndexControl(Control control, std::size_t & index, std::size_t count)
{
  const auto last = static_cast<double>(count - 1);
  control.position = [&index, last] { return static_cast<double>(index) / last; };
  control.moveTo = [&index, last](double position) { index = std::lround(position * last); };
  return SteppedBy(1 / last, std::move(control));
}
} // namespace itk::optics::view

#endif
