// SPDX-License-Identifier: Apache-2.0
#ifndef itkFITSImageIOFactory_h
#define itkFITSImageIOFactory_h

#include "itkObjectFactoryBase.h"
#include "itkOpticsCompatibility.h"

namespace itk
{
/** \class FITSImageIOFactory
 * \brief Lets ImageFileReader and ImageFileWriter handle FITS.
 *
 * It is registered in every program that links the CMake target ITKOptics::FITS, and in any other that has the
 * library's folder in ITK_AUTOLOAD_PATH.
 *
 * \ingroup Optics
 */
class FITSImageIOFactory : public ObjectFactoryBase
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(FITSImageIOFactory);

  using Self = FITSImageIOFactory;
  using Superclass = ObjectFactoryBase;
  using Pointer = SmartPointer<Self>;

  itkFactorylessNewMacro(Self);
  itkOverrideGetNameOfClassMacro(FITSImageIOFactory);

  const char *
  GetITKSourceVersion() const override;

  const char *
  GetDescription() const override;

  /** Only the first call counts. */
  static void
  RegisterOneFactory();

protected:
  FITSImageIOFactory();
  ~FITSImageIOFactory() override = default;
};
} // namespace itk

#endif
