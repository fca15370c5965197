// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsGenICamSource_h
#define itkOpticsGenICamSource_h

#include "itkImageRegion.h"
#include "itkOpticsLiveSource.h"

namespace itk
{
/** \class OpticsGenICamSource
 * \brief Takes frames from a GigE Vision or USB3 Vision camera, through Aravis.
 *
 * What is not set stays as the camera has it. A value that it cannot take is an error that says what it can. Aravis is
 * in a plug-in, without which Start() throws.
 *
 * \ingroup Optics
 */
class OpticsGenICamSource : public OpticsLiveSource
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(OpticsGenICamSource);

  using Self = OpticsGenICamSource;
  using Superclass = OpticsLiveSource;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(OpticsGenICamSource);

  /** Aravis's name for it, or its address. Empty, the default, is the one camera that there is. Fake_1 is simulated. */
  itkSetStringMacro(CameraName);
  itkGetStringMacro(CameraName);

  /** In seconds. It turns automatic exposure off. */
  void
  SetExposureTime(std::optional<double> value)
  {
    m_ExposureTime = value;
    this->Modified();
  }
  itkGetConstMacro(ExposureTime, std::optional<double>);

  /** In the camera's unit, which is usually dB. It turns automatic gain off. */
  void
  SetGain(std::optional<double> value)
  {
    m_Gain = value;
    this->Modified();
  }
  itkGetConstMacro(Gain, std::optional<double>);

  /** In frames a second. It turns triggering off. */
  void
  SetFrameRate(std::optional<double> value)
  {
    m_FrameRate = value;
    this->Modified();
  }
  itkGetConstMacro(FrameRate, std::optional<double>);

  /** The part of the sensor that is read, in pixels. */
  itkSetMacro(Region, ImageRegion<2>);
  itkGetConstMacro(Region, ImageRegion<2>);

  /** GenICam's name of a Mono or Bayer format, such as Mono8 or Mono12p. More than 8 bits give 16-bit pixels. */
  itkSetStringMacro(PixelFormat);
  itkGetStringMacro(PixelFormat);

protected:
  OpticsGenICamSource() = default;
  ~OpticsGenICamSource() override = default;

  std::unique_ptr<optics::io::Grabber>
  Open() override;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;

private:
  std::string           m_CameraName;
  std::optional<double> m_ExposureTime;
  std::optional<double> m_Gain;
  std::optional<double> m_FrameRate;
  ImageRegion<2>        m_Region;
  std::string           m_PixelFormat;
};
} // namespace itk

#endif
