// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsLensFile_h
#define itkOpticsLensFile_h

#include "itkRayTraceLens.h"

#include <optional>

namespace itk
{
/** \class OpticsLensFile
 * \brief Reads and writes lenses, and reads PSFs, for CameraWorkflow.
 *
 * It goes by the content. What cannot be read throws an ExceptionObject that names the file and the cause.
 *
 * \ingroup Optics
 */
class OpticsLensFile : public Object
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(OpticsLensFile);

  using Self = OpticsLensFile;
  using Superclass = Object;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(OpticsLensFile);

  itkSetStringMacro(FileName);
  itkGetStringMacro(FileName);

  /** The way from the axis to the field point in a lens's PSFs, with the first row on top. By default it is right for
   * a .json or a .mat, and up for an export. */
  void
  SetPSFOrientation(CameraEnums::FieldDirection direction)
  {
    m_PSFOrientation = direction;
    this->Modified();
  }

  /** As it was taken for the last lens. */
  itkGetConstMacro(PSFOrientationUsed, CameraEnums::FieldDirection);

  /** On by default. Without PSFs a lens has distortion and illumination alone. */
  itkSetMacro(ReadPSFs, bool);
  itkGetConstMacro(ReadPSFs, bool);
  itkBooleanMacro(ReadPSFs);

  /** From a lens file of ours, one of ISET's, or the parameter file or the folder of a Zemax or Code V export. */
  RayTraceLens::Pointer
  ReadLens();

  /** A PSF or an OTF of ISET, a listing of Zemax or Code V, or an image: a real one is a PSF, and a complex one an OTF.
   * The image has three axes, and in its metadata what the file says of the optics. */
  DataObject::Pointer
  ReadPSF();

  /** Writes our own JSON file, whole or not at all. */
  void
  WriteLens(const RayTraceLens * lens) const;

  /** What was doubtful about the last file. */
  std::vector<std::string>
  GetWarnings() const
  {
    return m_Warnings;
  }

protected:
  OpticsLensFile() = default;
  ~OpticsLensFile() override = default;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;

private:
  std::string                                m_FileName;
  std::optional<CameraEnums::FieldDirection> m_PSFOrientation;
  CameraEnums::FieldDirection                m_PSFOrientationUsed{};
  bool                                       m_ReadPSFs{ true };
  std::vector<std::string>                   m_Warnings;
};
} // namespace itk

#endif
