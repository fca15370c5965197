// SPDX-License-Identifier: Apache-2.0
// Inputs as other programs leave them, through the commands.
#include "Support/CameraFiles.h"
#include "Support/ImageFiles.h"
#include "Support/ProgramFixture.h"

#include <nlohmann/json.hpp>

namespace itk::optics::test
{
namespace
{
using ::testing::HasSubstr;

class OrdinaryFiles : public ProgramFixture
{
protected:
  static constexpr int Columns = 24;
  static constexpr int Rows = 16;

  static double
  Slope(int x, int y)
  {
    return 0.5 * (x - 12) + 0.25 * (y - 8);
  }

  template <typename TSample, typename TFormula>
  void
  WriteFlat(const std::string & name, const TFormula & formula) const
  {
    std::vector<TSample> all(std::size_t{ Columns } * Rows);
    for (int at = 0; at < Columns * Rows; ++at)
    {
      all[at] = static_cast<TSample>(formula(at % Columns, at / Columns));
    }
    m_Folder.Write(name, std::string(reinterpret_cast<const char *>(all.data()), sizeof(TSample) * all.size()));
  }

  /** Returns how many pixels are NaN. */
  int
  ExpectTheSlope(const std::string & arguments) const
  {
    Succeed("unwrap " + arguments + " out.nrrd");
    const Values phase = PixelsOf(*ReadPlanes(m_Folder / "out.nrrd").real);
    EXPECT_EQ(phase.size(), Columns * Rows);
    int masked = 0;
    for (int at = 0; at < static_cast<int>(phase.size()); ++at)
    {
      masked += std::isnan(phase[at]) ? 1 : 0;
      EXPECT_FALSE(std::abs(phase[at] - Slope(at % Columns, at / Columns)) > 1e-4) << arguments << ' ' << at;
    }
    return masked;
  }
};

TEST_F(OrdinaryFiles, AFlatInterferogramTakesFloatsForWeightsAndBytesForAMask)
{
  WriteFlat<std::complex<float>>("a.int", [](int x, int y) { return std::polar(1.0, Slope(x, y)); });
  WriteFlat<float>("a.cor", [](int, int) { return 0.8; });
  WriteFlat<std::uint8_t>("a.msk", [](int x, int y) { return x > 2 || y > 1; });
  const std::string raw = "--raw 24,16 --raw-type complex64 ";
  EXPECT_EQ(ExpectTheSlope("--weights a.cor --mask a.msk " + raw + "a.int"), 6);
  const auto times = [&](const std::string & name, int count) {
    std::string all;
    for (int frame = 0; frame < count; ++frame)
    {
      all += m_Folder.Read(name);
    }
    m_Folder.Write(Text(count, name), all);
  };
  for (const int count : { 2, 4 })
  {
    for (const char * name : { "a.int", "a.cor", "a.msk" })
    {
      times(name, count);
    }
  }
  Succeed("unwrap 2a.int two.nrrd --frames --weights 2a.cor --mask 2a.msk " + raw);
  Fail("unwrap 4a.int other.nrrd --frames --mask 4a.msk " + raw, 1, "one frame of floats or four of bytes");
  WriteFlat<double>("a.dbl", [](int, int) { return 1; });
  times("a.dbl", 2);
  Fail("unwrap 2a.dbl other.nrrd --frames --mask a.dbl --raw 24,16 --raw-type float64", 1, "one frame of doubles");
  Fail("unwrap a.cor other.nrrd " + raw, 1, "has another size, type or offset");
}

TEST_F(OrdinaryFiles, EnviAndMatlabHoldComplexFields)
{
  WriteFlat<std::complex<float>>("a.img", [](int x, int y) { return std::polar(1.0, Slope(x, y)); });
  WriteFlat<std::complex<double>>("b.img", [](int x, int y) { return std::polar(1.0, Slope(x, y)); });
  for (const auto & [name, type] : { std::pair{ "a.hdr", 6 }, { "b.hdr", 9 } })
  {
    m_Folder.Write(name, Text("ENVI\nsamples = 24\nlines = 16\nbands = 1\ndata type = ", type, '\n'));
    EXPECT_EQ(ExpectTheSlope(name), 0);
  }
  Mat field = Mat::Cube("U", { Rows, Columns }, [](int y, int x, int) { return std::cos(Slope(x, y)); });
  field.imaginary = Mat::Cube("", { Rows, Columns }, [](int y, int x, int) { return std::sin(Slope(x, y)); }).values;
  for (const MatKind kind : { MatKind::Compressed, MatKind::Hdf5 })
  {
    WriteMat(m_Folder / "a.mat", { { "lambda", { 633e-9 } }, { "data", { 1, 2 } }, { "dist", { 1, 2 } }, field }, kind);
    EXPECT_EQ(ExpectTheSlope("a.mat"), 0);
  }
  WriteMat(
    m_Folder / "a.mat",
    { Mat::Cube("dark", { Rows, Columns }, [](int, int, int) { return 0; }), field, Mat::Struct("run", { field }) });
  Fail("unwrap a.mat other.nrrd", 1, "it has several images; name a variable or a field in brackets");
  Fail("unwrap 'a.mat[V]' other.nrrd", 1, "it has no V");
  EXPECT_EQ(ExpectTheSlope("'a.mat[U]'"), 0);
  EXPECT_EQ(ExpectTheSlope("'a.mat[run.U]'"), 0);
}

TEST_F(OrdinaryFiles, AMatlabCubeHasItsWavelengthsOrItsTimes)
{
  const auto ramp = [](int y, int x, int band) { return x + 30 * y + 1000 * band; };
  WriteMat(m_Folder / "a.mat", { Mat::Cube("rad", { Rows, Columns, 3 }, ramp), { "bands", { 450, 550, 650 } } });
  Succeed("convert a.mat a.nrrd");
  EXPECT_THAT(m_Folder.Read("a.nrrd"), HasSubstr("wavelengths_nm:=450 550 650"));
  EXPECT_EQ(ReadPlanes(m_Folder / "a.nrrd").real->GetPixel({ 5, 3, 2 }), 2095);
  Fail("camera a.mat a.png", 2, "far too little for photons");

  Mat series = Mat::Cube("series", { Rows, Columns, 6 }, ramp);
  series.sides = { Rows, Columns, 3, 2 };
  WriteMat(m_Folder / "b.mat", { series });
  EXPECT_THAT(Succeed("info b.mat"), HasSubstr("24 x 16 x 3 x 2"));
}

TEST_F(OrdinaryFiles, AFitsResultWithOtherBandsDropsTheSpectralAxis)
{
  std::string header;
  for (std::string card : { "SIMPLE  =                    T",
                            "BITPIX  =                    8",
                            "NAXIS   =                    3",
                            "NAXIS1  =                    2",
                            "NAXIS2  =                    2",
                            "NAXIS3  =                    3",
                            "CTYPE3  = 'WAVE'",
                            "CRVAL3  = 5E-7",
                            "CDELT3  = 1E-8",
                            "CRPIX3  = 1",
                            "END" })
  {
    header += card.append(80 - card.size(), ' ');
  }
  m_Folder.Write("a.fits", header.append(2880 - header.size(), ' ') + std::string(12, '\7'));
  Succeed("convert a.fits same.fits");
  EXPECT_THAT(m_Folder.Read("same.fits"), HasSubstr("CRVAL3"));
  for (const char * change : { "--output xyz", "--wavelengths 505,515" })
  {
    Succeed(Text("convert a.fits other.fits ", change));
    EXPECT_THAT(m_Folder.Read("other.fits"), ::testing::Not(HasSubstr("CRVAL3")));
  }
}

TEST_F(OrdinaryFiles, AFormatThatIsNotReadIsNamed)
{
  using namespace std::string_literals;
  for (const auto & [name, start, cause] : { std::tuple{ "a.czi", "ZISRAWFILE"s, "Zeiss's CZI; Bio-Formats" },
                                             { "a.tif.gz", "\x1f\x8b\x08"s, "gzip archive" },
                                             { "a.heic", "\0\0\0\x18"s + "ftypheic", "HEIF picture; save it as PNG" },
                                             { "a.hdr", "BYTEORDER I\n"s, "gdal_translate" },
                                             { "b.hdr", "#?RADIANCE\n"s, "Radiance picture" },
                                             { "a.LIF", "p"s, "Leica's LIF" } })
  {
    m_Folder.Write(name, start + std::string(600, '\0'));
    Fail(Text("convert ", name, " out.nrrd"), 1, cause);
  }
}

TEST_F(OrdinaryFiles, CompareLeavesOutWhatIsMasked)
{
  WriteFlat<float>("a.raw", [](int x, int) { return x < 6 ? NAN : 5; });
  WriteFlat<float>("b.raw", [](int x, int) { return x < 6 ? NAN : 3; });
  WriteFlat<float>("c.raw", [](int x, int) { return x < 7 ? NAN : 3; });
  WriteFlat<float>("d.raw", [](int x, int) { return x < 6 ? 3 : NAN; });
  const std::string raw = " --raw 24,16 --raw-type float32";
  Succeed("compare a.raw b.raw --report report.json" + raw);
  const auto report = nlohmann::json::parse(m_Folder.Read("report.json"));
  EXPECT_EQ(report["mse"], 4);
  EXPECT_EQ(report["peak"], 3);
  EXPECT_EQ(report["masked_pixels"], 6 * Rows);
  EXPECT_THAT(m_Folder.Run("compare a.raw c.raw" + raw).err, HasSubstr("just one of the files are left out: 16"));
  Fail("compare a.raw d.raw" + raw, 1, "every pixel is NaN in one file or the other");
}

TEST_F(OrdinaryFiles, APitchAtTheSpecimenIsNotMagnifiedAgain)
{
  WriteFlat<float>("a.raw", Slope);
  Fail("hologram a.raw a.nrrd --raw 24,16 --raw-type float32 --wavelength 633nm --distance 5um --pitch 0.107um "
       "--magnification 40",
       2,
       "leave out --magnification");
}

TEST_F(OrdinaryFiles, TwoDashesEndTheOptions)
{
  WriteFlat<std::complex<float>>("--help", [](int x, int y) { return std::polar(1.0, Slope(x, y)); });
  WriteFlat<float>("a.cor", [](int, int) { return 1; });
  EXPECT_EQ(ExpectTheSlope("--raw 24,16 --raw-type complex64 --weights a.cor -- --help"), 0);
  Fail("convert -- --batch out.nrrd", 1, "cannot read --batch");
  for (const char * batch : { "--batch -- --help a.cor", "--batch=a.cor -- --help" })
  {
    EXPECT_EQ(m_Folder.Run(Text("convert --raw 24,16 --raw-type float32 --outdir out ", batch)).err, "");
    EXPECT_TRUE(std::filesystem::exists(m_Folder / "out/--help.nrrd") &&
                std::filesystem::exists(m_Folder / "out/a.nrrd"));
    std::filesystem::remove_all(m_Folder / "out");
  }
}

TEST_F(OrdinaryFiles, ATiffKeepsTheVoxelsAndTheDepthOfAVolume)
{
  for (const auto & spacing :
       { std::array{ 1.0, 1.0, 2.0 }, { 1.0, 1.0, 1.0 }, { 1.0, 0.5, 1.0 }, { 0.002, 0.002, 0.25 } })
  {
    m_Folder.Write("a.nrrd",
                   Text("NRRD0004\ntype: float\ndimension: 3\nsizes: 2 1 2\nspace dimension: 3\nspace directions: (",
                        spacing[0],
                        ",0,0) (0,",
                        spacing[1],
                        ",0) (0,0,",
                        spacing[2],
                        ")\nspace origin: (0,0,-12.5)\nencoding: ascii\n\n1 2 3 4\n"));
    Succeed("convert a.nrrd a.tif");
    const auto volume = ReadPlanes(m_Folder / "a.tif").real;
    EXPECT_THAT(spacing, ::testing::ElementsAreArray(volume->GetSpacing().data(), 3));
    EXPECT_DOUBLE_EQ(volume->GetOrigin()[2], -12.5);
  }
}

TEST_F(OrdinaryFiles, FramesWithoutAPitchGetNoneFromATiff)
{
  m_Folder.Write("a.nrrd",
                 "NRRD0004\ntype: float\ndimension: 3\nsizes: 2 1 2\nspacings: 1 1 0.04\nencoding: ascii\n\n1 2 3 4\n");
  Succeed("convert a.nrrd a.tif");
  Fail("hologram a.tif b.nrrd --wavelength 532nm --distance 10mm", 2, "give --pitch");
}

TEST_F(OrdinaryFiles, AMaskThatWentThroughATiffStillLiesOnItsScan)
{
  const std::string header = "NRRD0004\ntype: float\ndimension: 3\nsizes: 6 1 2\nspace dimension: 3\n"
                             "space directions: (2,0,0) (0,2,0) (0,0,3)\nspace origin: (2,0,-30)\nencoding: ascii\n\n";
  m_Folder.Write("phase.nrrd", header + "-3 -2 -1 0 1 2 -3 -2 -1 0 1 2\n");
  m_Folder.Write("mask.nrrd", header + "0 0 1 1 1 0 0 1 1 1 1 0\n");
  Succeed("convert mask.nrrd mask.tif");
  Succeed("unwrap phase.nrrd out.nrrd --mask mask.tif --fill 9");
  EXPECT_THAT(PixelsOf(*ReadPlanes(m_Folder / "out.nrrd").real),
              ::testing::Pointwise(::testing::DoubleNear(1e-5), { 9, 9, -1, 0, 1, 9, 9, -2, -1, 0, 1, 9 }));
}

TEST_F(OrdinaryFiles, UnwrappedEchoesKeepTheirTimes)
{
  Succeed("simulate echoes phase.nii --echo-times 4ms,9ms --size 24 --slices 16");
  Succeed("unwrap phase.nii unwrapped.nrrd");
  EXPECT_THAT(m_Folder.Read("unwrapped.nrrd"), HasSubstr("echo_times_s:=0.004 0.009\n"));
}

TEST_F(OrdinaryFiles, AnIsetSceneOnAnArbitraryScaleGivesAPictureButNoExposure)
{
  const auto ramp = [](int y, int x, int band) { return x + y + band; };
  WriteMat(m_Folder / "a.mat", { Mat::Cube("photons", { Rows, Columns, 3 }, ramp), { "wave", { 450, 550, 650 } } });
  Succeed("camera a.mat a.png");
  Fail("camera a.mat b.png --sensor-pitch 50um", 2, "scale it with --mean-luminance");
  Succeed("camera a.mat b.png --sensor-pitch 50um --mean-luminance 100");
}

TEST_F(OrdinaryFiles, ABurstThatCannotBeHeldIsRefusedWithItsNeed)
{
  if (IsSanitized)
  {
    GTEST_SKIP() << "a sanitizer cannot run under a cap on addresses";
  }
  Fail("simulate burst a.nrrd --size 8192 --frames 2 --d-over-r0 5 --cutoff 0.4",
       2,
       "8192 x 8192 x 2 pixels, which takes",
       "ulimit -v 2000000 && export ITKOPTICS_BACKEND=cpu");
}
} // namespace
} // namespace itk::optics::test
