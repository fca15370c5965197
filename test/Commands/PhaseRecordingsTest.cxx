// SPDX-License-Identifier: Apache-2.0
// Recorded and synthetic phase through the program. The counts come from an independent implementation in NumPy.
#include "Core/detail/Error.h"
#include "Support/Devices.h"
#include "Support/Geometry.h"
#include "Support/ImageFiles.h"
#include "Support/Phases.h"
#include "Support/ProgramFixture.h"

#include <nlohmann/json.hpp>

#include <iomanip>

namespace itk::optics::test
{
namespace
{
class PhaseRecordings
  : public ProgramFixture
  , public ::testing::WithParamInterface<const char *>
{
protected:
  void
  SetUp() override
  {
    RequireRecordings(GetParam());
  }

  static std::string
  File(const std::string & name)
  {
    return Text(std::quoted(Recording("phase/" + name + ".nrrd")), ' ');
  }

  /** In radians. */
  static Phase::Pointer
  Read(const std::string & name)
  {
    const LoadedImage image = ReadImage(Recording("phase/" + name + ".nrrd"));
    float *           pixels = image.real->GetBufferPointer();
    if (image.IsEightBit())
    {
      std::for_each_n(pixels, image.real->GetBufferedRegion().GetNumberOfPixels(), [](float & value) {
        value = static_cast<float>(value * Pi / 128 - Pi);
      });
    }
    return image.real;
  }

  static Phase::Pointer
  Truth(const std::string & name)
  {
    const auto wrapped = Read(name + "_wrapped_u8");
    const auto cycles = Read(name + "_cycles");
    return Draw(wrapped->GetBufferedRegion().GetSize(), [&](int x, int y, int) {
      return wrapped->GetPixel({ { x, y, 0 } }) + 2 * Pi * cycles->GetPixel({ { x, y, 0 } });
    });
  }

  /** Allows 2 % more jumps than the reference has, or one. */
  Phase::Pointer
  Unwrap(const std::string & name, const std::string & options, std::size_t residues, std::size_t jumps) const
  {
    Succeed("unwrap " + File(name) + "out.nrrd --report report.json --backend " + GetParam() + ' ' + options);
    const auto report = nlohmann::json::parse(m_Folder.Read("report.json"));
    auto       result = ReadImage(m_Folder / "out.nrrd").real;
    EXPECT_EQ(report["backend"], GetParam());
    EXPECT_EQ(report["residues"], residues);
    EXPECT_EQ(report["jumps"], Jumps(*result));
    EXPECT_LE(Jumps(*result), jumps + std::max(jumps / 50, std::min<std::size_t>(jumps, 1)));
    EXPECT_LT(Incongruence(*result, *Read(name)), 1e-4);
    EXPECT_TRUE(HaveSameGeometry(result, Read(name)));
    return result;
  }
};

INSTANTIATE_TEST_SUITE_P(, PhaseRecordings, ::testing::Values("cpu", "cuda"), [](const auto & backend) {
  return std::string(backend.param);
});

TEST_P(PhaseRecordings, Cells)
{
  Unwrap("hl60_wrapped", "", 0, 0);
  Unwrap("glioblastoma_wrapped", "--weights " + File("glioblastoma_amplitude"), 0, 0);
}

TEST_P(PhaseRecordings, Embryo)
{
  EXPECT_LE(ShareOnWrongCycle(*Unwrap("embryo_wrapped_u8", "--range 0,255", 724, 424), *Truth("embryo")), 0.00025);
}

TEST_P(PhaseRecordings, BeadIsConsistentInsideAndOutsideItsRim)
{
  // Counted in integers. In radians, rounding turns some steps of exactly pi round, and gives 1850.
  const auto result = Unwrap("bead_wrapped_u8", "--range 0,255", 1848, 1683);
  for (const auto & ring : { std::pair{ 0.0, 135.0 }, { 153.0, 1e3 } })
  {
    const auto part = Draw(MakeSize(640, 480, 1), [&](int x, int y, int) {
      const double radius = std::hypot(x - 322.3, y - 238.6);
      return radius >= ring.first && radius <= ring.second ? result->GetPixel({ { x, y, 0 } }) : NAN;
    });
    EXPECT_EQ(ShareOnWrongCycle(*part, *Truth("bead")), 0);
  }
}

TEST_P(PhaseRecordings, Mri)
{
  Unwrap("mri_echo3_wrapped", "", 117, 103);
  Unwrap("mri_echo3_wrapped", "--weights " + File("mri_echo3_magnitude"), 117, 103);
}

TEST_P(PhaseRecordings, Insar)
{
  const auto result = Unwrap("insar_a_wrapped", "--mask " + File("insar_a_mask"), 24, 39);
  EXPECT_LT(ShareOnWrongCycle(*result, *Read("insar_a_reference")), 0.01);
}

TEST_P(PhaseRecordings, FresnelLens)
{
  Unwrap("fresnel_a_wrapped", "", 20, 37);

  // Its fringes move the other way. Where all four frames agree there is no phase.
  const auto frame = [](int n) { return File(Text("fresnel_a_frame", n)); };
  const auto outcome = m_Folder.Run("quadrature out.nrrd --mixed " + frame(0) + frame(3) + frame(2) + frame(1) +
                                    "--backend " + GetParam());
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_LT(Incongruence(*ReadImage(m_Folder / "out.nrrd").real, *Read("fresnel_a_wrapped")), 1e-4);
}
} // namespace
} // namespace itk::optics::test
