// SPDX-License-Identifier: Apache-2.0
#include "Core/detail/System.h"
#include "Support/ProgramFixture.h"

namespace itk::optics::test
{
namespace
{
using ::testing::HasSubstr;

class UnusableGpu : public ProgramFixture
{
protected:
  void
  SetUp() override
  {
    if (WithOldDriver("info").out.find("the CUDA back end") != std::string::npos)
    {
      GTEST_SKIP() << "the CUDA back end is not built, or cuFFT is missing";
    }
  }

  /** With one thread, so that a small job is worth a GPU. */
  Folder::Outcome
  WithOldDriver(const std::string & arguments, const std::string & settings = "")
  {
    return m_Folder.Run(
      arguments,
      "unset ITKOPTICS_BACKEND; export ITK_GLOBAL_DEFAULT_NUMBER_OF_THREADS=1 LD_LIBRARY_PATH='" ITK_OPTICS_FAKE_DRIVER
      "':$LD_LIBRARY_PATH " +
        settings);
  }

  static auto
  IsOneWarningWithItsCure()
  {
    return ::testing::MatchesRegex("itk-optics: warning: the CPU does the work, though there is a GPU: [^\n]*; "
                                   "update the driver[^\n]*\n");
  }
};

TEST_F(UnusableGpu, IsSaidOnceWithItsCure)
{
  for (const char * name : { "a.nrrd", "b.nrrd" })
  {
    ASSERT_EQ(m_Folder.Run(Text("simulate burst ", name, " --size 64 --frames 8 --d-over-r0 5 --cutoff 0.4")).status,
              0);
  }
  const std::string batch = "speckle --batch a.nrrd b.nrrd --outdir out --method shift-and-add";
  const auto        outcome = WithOldDriver(batch);
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, IsOneWarningWithItsCure());
  EXPECT_EQ(WithOldDriver(batch + " --backend cpu").err, "");
  EXPECT_EQ(WithOldDriver(batch, "ITKOPTICS_FAKE_STATUS=100").err.empty(), !os::LacksGpuKernelModule())
    << "a driver without a GPU is no fault";

  const auto refusal = WithOldDriver(batch + " --backend cuda");
  EXPECT_EQ(refusal.status, 1);
  EXPECT_THAT(refusal.err, HasSubstr(outcome.err.substr(outcome.err.find("GPU: ") + 5)));
}

TEST_F(UnusableGpu, WithoutCufftNamesTheExtra)
{
  m_Folder.Write("libcufft.so.11", "");
  m_Folder.Write("libcufft.so.12", "");
  m_Folder.Write("a.pgm", "P5 2 1 255 AC");
  const std::string hidden = "LD_LIBRARY_PATH=.:" ITK_OPTICS_FAKE_DRIVER ":$LD_LIBRARY_PATH";
  EXPECT_THAT(WithOldDriver("info", hidden).out, HasSubstr("pip install 'itk-optics[cuda]'"));
  const std::string warnings = WithOldDriver("convert --batch a.pgm --outdir out", hidden).err;
  EXPECT_EQ(warnings.find("itk-optics[cuda]") != std::string::npos, os::HasGpuDevice()) << warnings;
}

TEST_F(UnusableGpu, IsInTheReportOfASingleRun)
{
  ASSERT_EQ(m_Folder.Run("simulate hologram a.nrrd --wavelength 532nm --pitch 3um --distance 9mm --size 1024").status,
            0);
  const auto outcome =
    WithOldDriver("hologram a.nrrd b.nrrd --wavelength 532nm --stack 1:1:60mm --all-in-focus --report r.json");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, IsOneWarningWithItsCure());
  EXPECT_THAT(m_Folder.Read("r.json"), HasSubstr("though there is a GPU"));
}
} // namespace
} // namespace itk::optics::test
