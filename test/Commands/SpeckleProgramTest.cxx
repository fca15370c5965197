// SPDX-License-Identifier: Apache-2.0
// speckle and simulate burst, as a user runs them, on simulations and on recordings.
#include "Core/detail/Error.h"
#include "Support/Bursts.h"
#include "Support/Devices.h"
#include "Support/ImageFiles.h"
#include "Support/ProgramFixture.h"

#include <nlohmann/json.hpp>

#include <iomanip>
#include <numeric>

namespace itk::optics::test
{
namespace
{
using ::testing::HasSubstr;

constexpr const char * TelescopeOptions = " --diameter 0.98m --wavelength 705.8nm --scale 0.052 ";

class SpeckleProgram : public ProgramFixture
{
protected:
  RealPicture::Pointer
  Load(const std::string & name = "out.fits") const
  {
    return FrameOf(*ReadImage(m_Folder / name).real);
  }

  nlohmann::json
  Json() const
  {
    return nlohmann::json::parse(m_Folder.Read("report.json"));
  }
};

TEST_F(SpeckleProgram, RestoresItsOwnSimulationFromAnyKindOfFile)
{
  Succeed(Text("simulate burst b.fits --size 160 --frames 40 --r0 20cm --truth truth.fits", TelescopeOptions));
  std::string burst = m_Folder.Read("b.fits");
  burst.replace(burst.find("HISTORY itk-optics: sim"), 23, "TELESCOP= 'NVST'      /");
  m_Folder.Write("b.fits", burst);
  EXPECT_THAT(Succeed(Text("speckle b.fits out.fits --report report.json", TelescopeOptions)), HasSubstr("r0 = "));
  const Likeness likeness(*Load(), *Load("truth.fits"), 16);
  EXPECT_GT(likeness.correlation, 0.985);
  EXPECT_NEAR(likeness.contrast, 1, 0.1);
  EXPECT_NEAR(Json()["r0_mm"], 200, 20);
  EXPECT_EQ(Json()["tiles"]["r0_mm"].size(), 9U);
  EXPECT_EQ(Json()["parameters"]["scale_arcsec"], 0.052);
  EXPECT_THAT(m_Folder.Read("out.fits"), HasSubstr("TELESCOP= 'NVST'"));

  Succeed("convert b.fits b.tif");
  Succeed("speckle b.tif out.nrrd --diameter 980 --wavelength 705.8 --scale 52mas");
  EXPECT_EQ(ValuesOf(*ReadImage(m_Folder / "out.nrrd").real), ValuesOf(*ReadImage(m_Folder / "out.fits").real));
  Succeed("speckle b.tif b.fits out.png --method shift-and-add --select 0.25 --report report.json");
  EXPECT_EQ(Json()["used_frames"].size(), 20U);
}

TEST_F(SpeckleProgram, AFilmKeepsTheTimesOfItsFilesInEveryFormat)
{
  const std::array<std::string, 3> starts{ "2024-05-01T23:59:50.250",
                                           "2024-05-02T00:00:20.000",
                                           "2024-05-02T00:03:00.500" };
  for (int burst = 0; burst < 3; ++burst)
  {
    const std::string name = Text("b", burst, ".fits");
    Succeed(Text("simulate burst ", name, " --size 64 --frames 12 --cutoff 0.35 --d-over-r0 3 --seed ", burst + 1));
    std::string       file = m_Folder.Read(name);
    const std::string card = Text(std::left, std::setw(80), "DATE-OBS= '" + starts[burst] + '\'');
    m_Folder.Write(name, file.replace(file.find("HISTORY itk-optics: sim"), card.size(), card));
  }
  Succeed("speckle b0.fits b1.fits b2.fits film.fits --cutoff 0.35 --burst-length 12 --report report.json");
  EXPECT_EQ(Json()["frames"]["time_s"], nlohmann::json({ 0, 29.75, 190.25 }));
  EXPECT_THAT(m_Folder.Read("film.fits"), ::testing::ContainsRegex("T3      = +190.250* / .s. time"));
  for (const std::string format : { "nrrd", "tif", "mha", "nii" })
  {
    Succeed("destretch film.fits steady." + format);
    Succeed("convert steady." + format + " back.nrrd");
    EXPECT_THAT(m_Folder.Read("back.nrrd"), HasSubstr("frame_times_s:=0 29.75 190.25")) << format;
  }
  EXPECT_THAT(m_Folder.Read("film.fits"), HasSubstr("DATEREF = '" + starts[0]));
  EXPECT_THAT(m_Folder
                .Run("speckle b0.fits b1.fits b2.fits cut.fits --cutoff 0.35 --burst-length 9 --frame-interval 1s "
                     "--report report.json")
                .err,
              HasSubstr("left out: 9"));
  EXPECT_EQ(Json()["frames"]["time_s"], nlohmann::json({ 4, 33.75, 194.25 }));
  Fail("speckle b0.fits out.fits --cutoff 0.35 --burst-length 13", 1, "less than a --burst-length of 13");
  Fail("speckle b0.fits out.fits --cutoff 0.35 --narrow-band b1.fits", 2, "--narrow-band-out");
  Fail("speckle b0.fits out.fits --cutoff 0.35 --narrow-band film.fits --narrow-band-out n.fits", 1, "film.fits");
}

TEST_F(SpeckleProgram, NamesWhatIsWrong)
{
  Succeed("simulate burst f1.fits --size 32 --frames 1 --cutoff 0.3 --d-over-r0 2");
  Succeed("simulate burst f2.fits --size 32,40 --frames 3 --cutoff 0.3 --d-over-r0 2");
  m_Folder.Write("f3.fits", m_Folder.Read("f2.fits").substr(0, 9000));
  Fail("speckle f1.fits out.fits --cutoff 0.3", 1, "f1.fits holds a single frame");
  Fail("speckle f1.fits f2.fits out.fits --cutoff 0.3", 1, "f2.fits: its frames have 32 x 40 pixels");
  Fail("speckle f3.fits out.fits --cutoff 0.3", 1, "f3.fits: it is truncated");
  Fail("speckle f2.fits out.fits --diameter 1m --scale 0.05", 2, "--wavelength is missing");
  Fail("speckle f2.fits out.fits --cutoff 0.3 --r0 10cm", 2, "--r0 needs --diameter");
  Fail("speckle f?.fits --cutoff 0.3", 2, "looks like one of the frames");
  Fail("speckle . f1.fits --cutoff 0.3", 2, "would overwrite");
  Fail("speckle ./f1.fits f2.fits --cutoff 0.3", 2, "looks like one of the frames or bursts");
  Fail("speckle --dark f1.fits f2.fits out.fits", 2, "--dark took all the files after it");
  Fail("speckle 'f2.fits[0]' f2.fits --cutoff 0.3", 2, "would overwrite");
  Fail("simulate burst out.fits --cutoff 0.3", 2, "--r0 or --d-over-r0");
}

class SpeckleRecordings
  : public SpeckleProgram
  , public ::testing::WithParamInterface<const char *>
{
protected:
  void
  SetUp() override
  {
    RequireRecordings(GetParam());
  }

  static std::string
  Speckle(const std::string & path)
  {
    return Text("speckle ", std::quoted(path), " out.fits --report report.json --backend ", GetParam());
  }

  /** The middle is one tile wide, and the mosaic is six without their edge. */
  void
  CheckGranulation(int ratio, double correlation, double bandCorrelation)
  {
    for (const int seed : { 1, 2, 3 })
    {
      SCOPED_TRACE(seed);
      Succeed(Text("simulate burst b.fits --truth truth.fits --image ",
                   std::quoted(Recording("speckle/sst_granulation_512.fits")),
                   TelescopeOptions,
                   "--d-over-r0 ",
                   ratio,
                   " --seed ",
                   seed));
      Succeed(Speckle("b.fits") + TelescopeOptions);
      const Likeness middle(*Load(), *Load("truth.fits"), 128);
      const Likeness mosaic(*Load(), *Load("truth.fits"), 40);
      std::cout << middle.correlation << ' ' << middle.bandCorrelation << ' ' << middle.contrast << "; mosaic "
                << mosaic.correlation << ' ' << mosaic.bandCorrelation << ' ' << mosaic.worstStrip << ' '
                << mosaic.contrast << "; r0 " << Json()["r0_mm"] << '\n';
      EXPECT_GT(middle.correlation, correlation);
      EXPECT_GT(mosaic.correlation, correlation);
      EXPECT_GT(middle.bandCorrelation, bandCorrelation);
      EXPECT_GT(mosaic.bandCorrelation, bandCorrelation);
      EXPECT_THAT(mosaic.contrast, ::testing::AllOf(::testing::Gt(0.85), ::testing::Lt(1.1)));
      EXPECT_NEAR(Json()["r0_mm"].get<double>() * ratio / 980, 1, 0.1);
    }
  }
};

INSTANTIATE_TEST_SUITE_P(, SpeckleRecordings, ::testing::Values("cpu", "cuda"), [](const auto & backend) {
  return std::string(backend.param);
});

TEST_P(SpeckleRecordings, GranulationInFairSeeing)
{
  CheckGranulation(10, 0.99, 0.96);
}

TEST_P(SpeckleRecordings, GranulationInPoorSeeing)
{
  CheckGranulation(15, 0.985, 0.92);
}

TEST_P(SpeckleRecordings, Hu940sCompanionIsOnTheRightSide)
{
  EXPECT_THAT(m_Folder.Run(Speckle(Recording("speckle/hu940_40x128.fits")) + " --cutoff 0.36").err,
              HasSubstr("clipped at 252"));
  const auto image = Load();

  // Two equally wide Gaussians on a level sky, fitted one number at a time: x, y, width, height, the companion's
  // offset and share, and the sky. It starts with the two alike, and on top of each other but for a little.
  const float * pixels = image->GetBufferPointer();
  const auto    peak = image->ComputeIndex(std::max_element(pixels, pixels + std::ptrdiff_t{ 128 } * 128) - pixels);
  const double  top = image->GetPixel(peak);
  std::array<double, 8> fit{ 0, -0.5, 2, 0.5, 0, 1, 1, 0 };
  const auto            cost = [&] {
    double sum = 0;
    for (int y = -10; y <= 10; ++y)
    {
      for (int x = -10; x <= 10; ++x)
      {
        const auto star = [&](double dx, double dy) {
          return std::exp(-std::pow(std::hypot(x - fit[0] - dx, y - fit[1] - dy) / fit[2], 2) / 2);
        };
        sum += std::pow(fit[7] + fit[3] * (star(0, 0) + fit[6] * star(fit[4], fit[5])) -
                          image->GetPixel(peak + Offset<2>{ { x, y } }) / top,
                        2);
      }
    }
    return sum;
  };
  for (int step = 0; step < 8 * 600; ++step)
  {
    const double before = cost();
    const double change = (step / 8 % 2 == 0 ? 0.1 : -0.1) * std::exp(-step / 1200.0);
    fit[step % 8] += change;
    fit[step % 8] -= cost() < before ? 0 : change;
  }
  const double toFainter = fit[6] < 1 ? 1 : -1;
  EXPECT_LT(std::hypot(toFainter * fit[4] - 0.9, toFainter * fit[5] - 4.2), 0.5) << fit[4] << ' ' << fit[5];
  EXPECT_NEAR(std::min(fit[6], 1 / fit[6]), 0.65, 0.2);
}

TEST_P(SpeckleRecordings, TheSolarFramesAgreeBetterOnceDestretched)
{
  const auto unrest = [&](const char * steadying) {
    Succeed(Text("destretch ",
                 std::quoted(Recording("speckle/solar_burst_11x384.fits")),
                 " out.nrrd --steady ",
                 steadying,
                 " --backend ",
                 GetParam()));
    const auto film = ReadImage(m_Folder / "out.nrrd").real;
    double     squares = 0;
    for (int at = 0; at < 10 * 90 * 90; ++at)
    {
      double change = 0; // over 4 x 4 pixels, which hides most of the noise
      for (int i = 0; i < 16; ++i)
      {
        const Index<3> place{ { 12 + at % 90 * 4 + i % 4, 12 + at / 90 % 90 * 4 + i / 4, at / 8100 } };
        change += film->GetPixel(place + Offset<3>{ { 0, 0, 1 } }) - film->GetPixel(place);
      }
      squares += change * change;
    }
    return squares;
  };
  EXPECT_LT(unrest("destretch"), 0.7 * unrest("rigid"));
}

TEST_P(SpeckleRecordings, TheSolarBurstHasNoStripes)
{
  const std::string path = Recording("speckle/solar_burst_11x384.fits");
  const auto        burst = ReadImage(path).real;
  const auto        mean = DrawPicture(384, 384, [&](int x, int y) {
    double sum = 0;
    for (int frame = 0; frame < 11; ++frame)
    {
      sum += burst->GetPixel({ { x, y, frame } }) / 11.0;
    }
    return sum;
  });
  // The camera's fixed pattern is near 0.47 cycles a pixel along x, which the sixth difference brings out.
  const auto stripes = [](const RealPicture & image) {
    double squares = 0;
    for (int at = 0; at < 384 * 378; ++at)
    {
      const float * row = &image.GetPixel({ { at % 378, at / 378 } });
      squares += std::pow(row[0] + row[6] - 6.0 * (row[1] + row[5]) + 15.0 * (row[2] + row[4]) - 20.0 * row[3], 2);
    }
    return squares;
  };
  for (const char * more : { "", "--deconvolve" })
  {
    const auto outcome = m_Folder.Run(Speckle(path) + " --diameter 0.76m --wavelength 700 --scale 0.098 " + more);
    EXPECT_THAT(outcome.err, HasSubstr("undersample"));
    EXPECT_LT(stripes(*Load()), (*more ? 2 : 0.5) * stripes(*mean)) << more;
    EXPECT_GT(Likeness(*Load(), *mean, 16).correlation, 0.93);
  }
}

TEST(FitsRecordings, HaveTheirSums)
{
  RequireRecordings("cpu");
  const std::map<std::string, double> sums{
    { "a8280271.fits", 82501207 },        { "o4sp040b0_raw.fits", 4115095 + 4115729 },
    { "o4sp040b0_raw.fits[1]", 4115095 }, { "o4sp040b0_raw.fits[4]", 4115729 },
    { "m13_rice.fits", 13293397 },        { "solar_burst_11x384.fits", 5739260826 },
    { "hu940_40x128.fits", 13928200 },    { "sst_granulation_512.fits", 6259745799 }
  };
  for (const auto & [name, sum] : ::testing::Test::IsSkipped() ? decltype(sums){} : sums)
  {
    const auto values = ValuesOf(*ReadImage(Recording("speckle/" + name)).real);
    EXPECT_EQ(std::accumulate(values.begin(), values.end(), 0.0), sum) << name;
  }
}
} // namespace
} // namespace itk::optics::test
