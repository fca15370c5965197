// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsPathInput_h
#define itkOpticsPathInput_h

#include "Core/detail/SeriesInput.h"
#include "Measurement/detail/PathMap.h"
#include "itkPathWorkflowBase.h"

namespace itk::optics
{
/** The frames of an input as optical path. */
class PathInput
{
public:
  PathInput() = default;

  /** Throws an Error that names what is missing: the unit, the pitch or the wavelength. With `isOwn` the input has been
   * made with those settings, and has its pitch already. */
  PathInput(SeriesInput input, const PathWorkflowBase & settings, bool isOwn = false);

  /** With the pitch that counts, and each slice as a frame. */
  const SeriesHeader &
  Header() const
  {
    return m_Input.header;
  }

  /** As it is stored, with its background. */
  void
  Read(std::size_t frame, PathMap & map) const;

private:
  void
  RequireUnwrapped(const PathMap & stored) const;

  SeriesInput m_Input;
  bool        m_IsPhase{};
  float       m_Micrometres{}; ///< to each unit of the input
};
} // namespace itk::optics

#endif
