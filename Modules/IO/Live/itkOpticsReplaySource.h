// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsReplaySource_h
#define itkOpticsReplaySource_h

#include "itkOpticsLiveSource.h"

namespace itk
{
/** \class OpticsReplaySource
 * \brief Plays a series as a camera would deliver it, and from its start again after its end.
 *
 * If the series cannot be read as fast, its frames come late, and the findings have the rate that was reached.
 *
 * \ingroup Optics
 */
class OpticsReplaySource : public OpticsLiveSource
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(OpticsReplaySource);

  using Self = OpticsReplaySource;
  using Superclass = OpticsLiveSource;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(OpticsReplaySource);

  /** An OpticsImageFile, or an image that holds its pixels. Each slice is a frame. */
  itkSetConstObjectMacro(Input, DataObject);
  itkGetConstObjectMacro(Input, DataObject);

  /** In frames a second. Required. */
  itkSetMacro(FrameRate, double);
  itkGetConstMacro(FrameRate, double);

protected:
  OpticsReplaySource() = default;
  ~OpticsReplaySource() override = default;

  std::unique_ptr<optics::io::Grabber>
  Open() override;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;

private:
  DataObject::ConstPointer m_Input;
  double                   m_FrameRate{};
};
} // namespace itk

#endif
