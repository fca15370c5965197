// SPDX-License-Identifier: Apache-2.0
#include "IO/Optics/TransformFile.h"
#include "Support/Devices.h"
#include "Support/Files.h"
#include "itkBurstSimulation.h"
#include "itkCameraWorkflow.h"
#include "itkHologramWorkflow.h"
#include "itkOpticsImageFile.h"
#include "itkOpticsLensFile.h"
#include "itkOpticsSeriesWriter.h"
#include "itkQuadratureSimulation.h"
#include "itkQuadratureWorkflow.h"
#include "itkSpeckleWorkflow.h"
#include "itkUnwrapWorkflow.h"

#include <gmock/gmock.h>

#include <fstream>
#include <regex>

namespace itk::optics::test
{
namespace
{
/** Runs each example of the manual as a command and as a workflow, whose files go to the subfolder "ours". */
class Examples : public ::testing::TestWithParam<const char *>
{
protected:
  void
  SetUp() override
  {
    if (GetParam() == std::string("GPU"))
    {
      RequireGpu();
    }
    setenv("ITKOPTICS_BACKEND", GetParam() == std::string("GPU") ? "cuda" : "cpu", 1);
  }

  void
  TearDown() override
  {
    unsetenv("ITKOPTICS_BACKEND");
  }

  void
  ReadManual()
  {
    std::ifstream file(ITK_OPTICS_SOURCE_DIR "/docs/command-line.md");
    std::string   text(std::istreambuf_iterator<char>(file), {});
    text = std::regex_replace(text, std::regex("\\\\\n"), "");
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);)
    {
      const std::string program = "itk-optics ";
      m_Variables = line.rfind("frames=", 0) == 0 ? line : m_Variables;
      if (line.rfind(program, 0) == 0)
      {
        m_Commands.push_back(line.substr(program.size()));
      }
    }
  }

  void
  Compare(const std::string & start, const std::function<void()> & run)
  {
    const auto command = std::find_if(
      m_Commands.begin(), m_Commands.end(), [&](const std::string & words) { return words.rfind(start, 0) == 0; });
    ASSERT_NE(command, m_Commands.end()) << start;
    m_Outputs.clear();
    run();
    const auto outcome = m_Folder.Run(*command, m_Variables);
    m_Commands.erase(command);
    EXPECT_EQ(outcome.status, 0) << start << outcome.err;
    EXPECT_THAT(outcome.err, ::testing::Not(::testing::ContainsRegex("warning: --"))) << start;
    EXPECT_FALSE(m_Outputs.empty());
    for (const std::string & name : m_Outputs)
    {
      const std::string bytes = m_Folder.Read(name);
      EXPECT_TRUE(!bytes.empty() && bytes == m_Folder.Read("ours/" + name)) << start << ": " << name;
    }
  }

  template <typename... TNames>
  OpticsImageFile::Pointer
  File(const TNames &... names) const
  {
    auto file = OpticsImageFile::New();
    file->SetFileNames({ m_Folder / names... });
    return file;
  }

  OpticsLensFile::Pointer
  LensFile(const std::string & name) const
  {
    auto file = OpticsLensFile::New();
    file->SetFileName(m_Folder / name);
    return file;
  }

  std::string
  Output(const std::string & name)
  {
    m_Outputs.push_back(name);
    return m_Folder / ("ours/" + name);
  }

  static std::vector<double>
  Steps(double first, double step, int count)
  {
    std::vector<double> values(count);
    std::generate(values.begin(), values.end(), [=, i = 0]() mutable { return first + step * i++; });
    return values;
  }

  static void
  ForEachCamera(const std::function<void(unsigned int)> & set)
  {
    for (unsigned int camera = 0; camera < CameraCount; ++camera)
    {
      set(camera);
    }
  }

  Folder                   m_Folder;
  std::string              m_Variables;
  std::vector<std::string> m_Commands; ///< that have not been compared
  std::vector<std::string> m_Outputs;
};

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses, readability-identifier-naming)
#define Example(start, Class, ...) \
  Compare(start, [&] { \
    const auto workflow = Class::New(); \
    const auto writer = OpticsSeriesWriter::New(); \
    __VA_ARGS__; \
  });
#define Call(method, ...) workflow->method(__VA_ARGS__)
#define Set(name, ...) workflow->Set##name(__VA_ARGS__)
#define SetCameras(name, stem) ForEachCamera([&](unsigned int i) { Set(name, i, File(Text(stem, i, ".nrrd"))); })
#define SetTransforms(name) ForEachCamera([&](unsigned int i) { Set(Alignment, i, io::ReadTransforms(m_Folder / name)[i]); })
#define AlsoWrite(getter, name, ...) writer->AddFile(workflow->getter(__VA_ARGS__), Output(name))
#define Write(name) writer->SetInput(workflow->GetResult()), writer->SetFileName(Output(name)), writer->Update()
#define Choice(holder, enumeration, value) holder::enumeration::value
#define Yes true
#define Pair(x, y) MakeVector<double, double>(x, y)
#define Rectangle(x, y, width, height) ImageRegion<2>(MakeIndex(x, y), MakeSize(width, height))
#define Degrees(angle) angle * Pi / 180
#define Arcseconds(angle) angle * OpticsUnits::arcsec
#define LensIn(name) LensFile(name)->ReadLens()
#define Psf(name) LensFile(name)->ReadPSF()
// NOLINTEND(bugprone-macro-parentheses, readability-identifier-naming)
// clang-format on

TEST_P(Examples, OfTheCommandLineGiveTheSameBytesAsWorkflows)
{
  ReadManual();
  const std::string programs = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  const auto        made =
    m_Folder.Run("info", "PATH='" + programs + "':$PATH '" ITK_OPTICS_SOURCE_DIR "/test/Workflows/example-inputs'");
  ASSERT_EQ(made.status, 0) << made.err;
#include "examples.inc"
  // That one is a single filter.
  EXPECT_THAT(m_Commands, ::testing::ElementsAre(::testing::StartsWith("compare ")));
}

INSTANTIATE_TEST_SUITE_P(, Examples, ::testing::Values("CPU", "GPU"), [](const auto & device) {
  return std::string(device.param);
});
} // namespace
} // namespace itk::optics::test
