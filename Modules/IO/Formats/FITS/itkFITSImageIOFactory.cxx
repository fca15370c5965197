// SPDX-License-Identifier: Apache-2.0
#include "itkFITSImageIOFactory.h"

#include "itkFITSImageIO.h"
#include "itkVersion.h"

#include <mutex>

namespace itk
{
FITSImageIOFactory::FITSImageIOFactory()
{
  this->RegisterOverride(
    "itkImageIOBase", "itkFITSImageIO", "FITS Image IO", true, CreateObjectFunction<FITSImageIO>::New());
}

const char *
FITSImageIOFactory::GetITKSourceVersion() const
{
  return ITK_SOURCE_VERSION;
}

const char *
FITSImageIOFactory::GetDescription() const
{
  return "Reads and writes FITS images and cubes";
}

void
FITSImageIOFactory::RegisterOneFactory()
{
  static std::once_flag once;
  std::call_once(once, [] { ObjectFactoryBase::RegisterFactoryInternal(New()); });
}

/** What a project that includes ITK's use file calls, when this is a module of ITK. */
void
FITSImageIOFactoryRegister__Private() // NOLINT(bugprone-reserved-identifier,misc-use-internal-linkage): ITK names it
{
  FITSImageIOFactory::RegisterOneFactory();
}
} // namespace itk

/** What ITK looks for in the libraries of ITK_AUTOLOAD_PATH. */
extern "C" itk::ObjectFactoryBase *
itkLoad()
{
  static const auto factory = itk::FITSImageIOFactory::New();
  return factory;
}
