// SPDX-License-Identifier: Apache-2.0
#include "IO/Optics/LensFile.h"

#include "Camera/detail/SampledBlur.h"
#include "Core/detail/ItkErrors.h"
#include "IO/Formats/Decoders.h"
#include "IO/Support/NumberText.h"
#include "IO/Support/TextFile.h"
#include "itksys/SystemTools.hxx"

#include <filesystem>

namespace itk::optics::io
{
namespace
{
namespace fs = std::filesystem;

std::string
ParameterFileIn(const std::string & folder)
{
  std::vector<std::string> found;
  for (const fs::directory_entry & entry : fs::directory_iterator(folder))
  {
    const std::string name = itksys::SystemTools::LowerCase(entry.path().filename());
    if (name[0] != '.' && (name.find("isetparms") != std::string::npos || name.find("isetparams") != std::string::npos))
    {
      found.push_back(entry.path());
    }
  }
  if (found.size() != 1)
  {
    throw Error(found.empty() ? "it has no ISETPARMS.TXT" : "it has several parameter files; name one");
  }
  return found[0];
}

LoadedLens
ReadAnyLens(const std::string & path, const LensOptions & options)
{
  if (IsMatFile(ReadStart(path, 64)))
  {
    return ReadIsetLens(path, options);
  }
  if (itksys::SystemTools::LowerCase(fs::path(path).extension()) == ".zmx" && fs::exists(path))
  {
    throw Error("it is a prescription, whose rays must be traced first: run 'itk-optics-prescription " + path +
                " lens.json', which comes with 'pip install itk-optics[prescription]'");
  }
  const std::string text = ReadText(path, 1'000'000'000);
  const std::size_t first = text.find_first_not_of(" \t\n");
  return first != std::string::npos && text[first] == '{' ? ParseLensJson(text, options)
                                                          : ReadLensExport(path, options);
}
} // namespace

void
LoadedLens::SetPsf(std::size_t height, std::size_t wavelength, const SampledPsf & psf) const
{
  lens->SetPSF(height, wavelength, ImageOf(psf), outward);
}

LoadedLens
ReadLens(const std::string & path, const LensOptions & options)
{
  const std::string file = NamingTheFile(path, [&] { return fs::is_directory(path) ? ParameterFileIn(path) : path; });
  return NamingTheFile(file, [&] {
    LoadedLens loaded = ReadAnyLens(file, options);
    loaded.lens->Validate();
    loaded.lens->SetName(file);
    for (std::string & warning : loaded.warnings)
    {
      warning = Text(file, ": ", warning);
    }
    return loaded;
  });
}
} // namespace itk::optics::io
