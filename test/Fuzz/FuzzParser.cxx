// SPDX-License-Identifier: Apache-2.0
// libFuzzer's entry to the parsers; fuzz.py runs it. ITKOPTICS_FUZZ_FILES names the files that an input is cut into, in
// the current folder, and ITKOPTICS_FUZZ_READER what reads the first. That may throw an error, and nothing worse.
#include "Core/detail/Error.h"
#include "IO/Image/FileList.h"
#include "IO/Image/Raster.h"
#include "IO/Optics/BlurFile.h"
#include "IO/Optics/LensFile.h"
#include "IO/Optics/TransformFile.h"
#include "IO/Support/NumberText.h"
#include "IO/Support/TextFile.h"
#include "Options/Table.h"
#include "itkCameraWorkflow.h"
#include "itkOpticsImageFile.h"
#include "itkOpticsSensorFile.h"

#include <filesystem>
#include <fstream>

namespace itk::optics::io
{
namespace
{
void
ReadSomeFrames(const std::string & path)
{
  constexpr std::size_t mostBytes = 1 << 22; // a larger claim is refused or is true, and either is slow
  const Raster          raster = Open(path);
  if (raster.SliceBytes() <= mostBytes)
  {
    std::vector<std::uint8_t> slice(raster.SliceBytes());
    raster.CopySlices(0, 1, slice.data());
    raster.CopySlices(raster.size[2] - 1, 1, slice.data());
    const auto file = OpticsImageFile::New();
    file->SetFileName(path);
    file->SetChannel(OpticsImageFile::ChannelsAsFrames);
    file->GetHeader().Wavelengths();
  }
}

void
ReadLensOrSensor(const std::string & path)
{
  if (ReadStart(path, 200).find("sensor") == std::string::npos)
  {
    ReadLens(path);
    return;
  }
  const auto file = OpticsSensorFile::New();
  file->SetFileName(path);
  file->ApplyTo(CameraWorkflow::New());
}

void
ParseWords(const std::string & path)
{
  static const cli::Parameters parameters = cli::MtfTable().parameters + cli::ReadingParameters(true);
  cli::Arguments(parameters, LinesOf(ReadText(path)));
}

void
Feed(std::string_view input)
try
{
  static const std::map<std::string, std::function<void(const std::string &)>> readers{
    { "image", ReadSomeFrames },
    { "psf", ReadBlur },
    { "lens", ReadLensOrSensor },
    { "transform", ReadTransforms },
    { "list", [](const std::string & path) { ExpandFileLists({ path }); } },
    { "words", ParseWords }
  };
  static const auto & read = readers.at(std::getenv("ITKOPTICS_FUZZ_READER"));
  static const auto   names = SplitAtCommas(std::getenv("ITKOPTICS_FUZZ_FILES"));
  for (const std::string & name : names)
  {
    constexpr std::string_view cut = "\n-8<-\n";
    const std::size_t          end = std::min(input.find(cut), input.size());
    std::ofstream(name, std::ios::binary) << input.substr(0, end);
    input.remove_prefix(std::min(end + cut.size(), input.size()));
  }
  read(names[0]);
}
catch (const Error &) // NOLINT(bugprone-empty-catch): a refusal is a right answer
{}
catch (const ExceptionObject &) // NOLINT(bugprone-empty-catch): likewise
{}
catch (const std::filesystem::filesystem_error &) // NOLINT(bugprone-empty-catch): so is the system's, of a file's name
{}
} // namespace
} // namespace itk::optics::io

extern "C" int
LLVMFuzzerTestOneInput(const std::uint8_t * data, std::size_t size)
{
  itk::optics::io::Feed({ reinterpret_cast<const char *>(data), size });
  return 0;
}
