// SPDX-License-Identifier: Apache-2.0
#include "itkOpticsLensFile.h"

#include "IO/Optics/BlurFile.h"
#include "IO/Optics/LensFile.h"
#include "IO/Support/PendingFile.h"

#include <fstream>

namespace itk
{
RayTraceLens::Pointer
OpticsLensFile::ReadLens()
try
{
  const optics::io::LoadedLens loaded = optics::io::ReadLens(m_FileName, { m_PSFOrientation, m_ReadPSFs });
  m_PSFOrientationUsed = loaded.outward;
  m_Warnings = loaded.warnings;
  return loaded.lens;
}
catch (...)
{
  optics::RethrowForItk(*this);
}

DataObject::Pointer
OpticsLensFile::ReadPSF()
try
{
  const optics::io::LoadedBlur blur = optics::io::ReadBlur(m_FileName);
  const DataObject::Pointer    image = blur.psf ? static_cast<DataObject *>(blur.psf) : blur.otf.GetPointer();
  const auto                   note = [&](const char * key, std::optional<double> value) {
    optics::AddNotes(value ? optics::Notes{ { key, optics::NoteOf(*value) } } : optics::Notes(),
                     image->GetMetaDataDictionary());
  };
  note(optics::PsfHasSpacingKey, blur.hasSpacing ? 1 : 0);
  note(optics::PsfFNumberKey, blur.fNumber);
  note(optics::PsfFocalLengthKey, blur.focalLength);
  if (blur.wavelengths)
  {
    note(optics::PsfShortestKey, blur.wavelengths->front());
    note(optics::PsfLongestKey, blur.wavelengths->back());
  }
  m_Warnings = blur.warnings;
  return image;
}
catch (...)
{
  optics::RethrowForItk(*this);
}

void
OpticsLensFile::WriteLens(const RayTraceLens * lens) const
try
{
  const std::string text = lens ? optics::io::LensAsJson(*lens) : throw optics::UsageError("there is no lens to write");
  optics::io::PendingFile file(m_FileName, ".json");
  file.Write([&](const std::string & path) { std::ofstream(path) << text; });
  file.Commit();
}
catch (...)
{
  optics::RethrowForItk(*this);
}

void
OpticsLensFile::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  os << indent << "FileName: " << m_FileName << '\n';
  os << indent << "ReadPSFs: " << m_ReadPSFs << '\n';
}
} // namespace itk
