// SPDX-License-Identifier: Apache-2.0
#include "Support/Devices.h"
#include "Support/Scenes.h"
#include "itkCameraWorkflow.h"
#include "itkOpticsSpectrum.h"

#include <gmock/gmock.h>

namespace itk::optics::test
{
namespace
{
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Wanted = WorkflowEnums::Quantity;

ITK_OPTICS_ON_EACH_DEVICE(Sweep);

CameraWorkflow::Pointer
CameraOn(const Bands * scene, Wanted quantity, Backend backend)
{
  auto camera = CameraWorkflow::New();
  camera->SetInput(scene);
  camera->SetQuantity(quantity);
  camera->SetBackend(backend);
  camera->SetFieldOfView(2 * Degree);
  return camera;
}

TEST_P(Sweep, EachDesignIsTheRunWithItsSettings)
{
  const auto scene = DrawNoise(40, 30, { 450, 550, 650 });
  for (const Wanted quantity : { Wanted::Spectral, Wanted::XYZ, Wanted::Raw })
  {
    const auto grid = CameraOn(scene, quantity, GetBackend());
    const auto single = CameraOn(scene, quantity, GetBackend());
    for (const auto & camera : { grid, single })
    {
      camera->SetExposureTime(0.01);
      camera->SetZernikeNoll({ 0, 0, 0, 0, 0.02 * um });
    }
    grid->AddSweep("FNumber", { 2, 5.6 });
    grid->AddSweep("MeanLuminance", { 10, 300 });
    grid->AddSweep("ZernikeNoll:8", { 0, 0.03 * um });
    grid->AddSweep("Gaussian", { 0, 1 * um });
    const Values all = PixelsOf(Updated(grid));
    Values       each;
    for (int design = 0; design < 16; ++design)
    {
      single->SetFNumber(design < 8 ? 2 : 5.6);
      single->SetMeanLuminance(design % 8 < 4 ? 10 : 300);
      single->SetZernikeNoll({ 0, 0, 0, 0, 0.02 * um, 0, 0, design % 4 < 2 ? 0 : 0.03 * um });
      single->SetGaussian(MakeVector(design % 2 * um, design % 2 * um));
      const Values one = PixelsOf(Updated(single));
      each.insert(each.end(), one.begin(), one.end());
    }
    EXPECT_EQ(all, each) << quantity;
    EXPECT_FALSE(grid->HasFNumber());
    EXPECT_EQ(grid->GetZernikeNoll().size(), 5);
    EXPECT_EQ(grid->GetTable().GetColumn("zernike_noll_8_mm")[6], 0.03 * um);
  }
}

TEST_P(Sweep, ItsTableTellsOfEachImage)
{
  // The sheet takes its own way to the colours, so it is held against the bands of single runs.
  const auto scene = DrawNoise(45, 28, { 450, 550, 650 });
  for (int variant = 0; variant < 6; ++variant)
  {
    const auto grid = CameraOn(scene, Wanted::SRGB, GetBackend());
    const auto single = CameraOn(scene, Wanted::XYZ, GetBackend());
    for (const auto & camera : { grid, single })
    {
      camera->SetPadWith(static_cast<CameraEnums::PadWith>(variant % 4));
      camera->SetBlades(variant == 1 ? 5 : 0);
      camera->SetPillbox(variant == 2 ? 4 * um : 0);
      camera->SetCropToScene(variant != 3);
      camera->SetClipNegatives(variant == 4);
      camera->SetTransmittance({ 0.5, 0.9, 0.7 });
      variant == 5 ? camera->SetPadding(0.1) : camera->UnsetPadding();
    }
    grid->AddSweep("Defocus", { 0, 30 * um });
    grid->AddSweep("FieldOfView", { 2 * Degree, 20 * Degree });
    grid->AddSweep("FNumber", { 2, 2.1, 8 });
    grid->Update();
    const OpticsTable table = grid->GetTable();
    ASSERT_EQ(table.GetNumberOfRows(), 12);
    for (std::size_t row = 0; row < 12; ++row)
    {
      single->SetDefocus(table.GetColumn("defocus_mm")[row]);
      single->SetFieldOfView(table.GetColumn("fov_deg")[row] * Degree);
      single->SetFNumber(table.GetColumn("fnumber")[row]);
      const Values xyz = PixelsOf(Updated(single));
      const auto   area = static_cast<std::ptrdiff_t>(xyz.size() / 3);
      const Values lux(xyz.begin() + area, xyz.begin() + 2 * area);
      const double mean = Sum(lux) / static_cast<double>(area);
      const double square = std::inner_product(lux.begin(), lux.end(), lux.begin(), 0.0) / static_cast<double>(area);
      EXPECT_NEAR(table.GetColumn("mean_illuminance_lux")[row] / mean, 1, 1e-5) << variant << ' ' << row;
      EXPECT_NEAR(table.GetColumn("peak_illuminance_lux")[row] / *std::max_element(lux.begin(), lux.end()), 1, 1e-5);
      EXPECT_NEAR(table.GetColumn("rms_contrast")[row], std::sqrt(square - mean * mean) / mean, 1e-4);
      EXPECT_NEAR(table.GetColumn("image_pitch_mm")[row] / single->GetOutput()->GetSpacing()[0], 1, 1e-12);
    }
  }
}

TEST_P(Sweep, TheSharpnessOfAWaveIsItsSlope)
{
  const auto wave =
    DrawBands(200, 4, { 550 }, [](int x, int, int) { return 1e15 * (1 + 0.5 * std::cos(2 * Pi * x / 50)); });
  const auto camera = CameraOn(wave, Wanted::SRGB, GetBackend());
  camera->UnsetFieldOfView();
  camera->SetModel(WorkflowEnums::LensModel::NoBlur);
  camera->FallOffOff();
  camera->AddSweep("PixelPitch", { 1 * um, 4 * um });
  camera->Update();
  EXPECT_THAT(camera->GetTable().GetColumn("sharpness_per_mm"),
              ElementsAre(::testing::DoubleNear(44.4, 0.1), ::testing::DoubleNear(11.1, 0.03)));
}

TEST_P(Sweep, ItsSheetHasOneScaleOfBrightness)
{
  const auto scene =
    DrawBands(120, 80, Spaced(400, 700, 16), [](int x, int y, int band) { return 1e13 * (x + y * band / 8.0); });
  const auto grid = CameraOn(scene, Wanted::SRGB, GetBackend());
  const auto single = CameraOn(scene, Wanted::SRGB, GetBackend());
  grid->AddSweep("Transmittance", { 0.25, 1 });
  grid->Update();
  const auto * sheet = grid->GetPictureOutput();
  for (const int design : { 0, 1 })
  {
    single->SetExposure(design == 0 ? -2 : 0);
    const Bands & picture = Updated(single);
    for (int at = 0; at < 120 * 80 * 3; at += 7)
    {
      const Index<3> place{ at % 120, at / 120 % 80, at / 9600 };
      ASSERT_NEAR(
        sheet->GetPixel({ 6 + 126 * design + place[0], 6 + place[1], place[2] }), 255 * picture.GetPixel(place), 0.7);
    }
  }
  EXPECT_EQ(grid->GetOverview()->GetBufferedRegion(), sheet->GetBufferedRegion());
}

TEST_P(Sweep, NamesTheDesignThatIsWrongBeforeAnyRuns)
{
  const auto refusal = [](const std::string & setting, const Values & values, Wanted quantity = Wanted::SRGB) {
    const auto camera = CameraOn(DrawNoise(20, 20, { 550 }), quantity, GetBackend());
    camera->AddSweep(setting, values);
    return ErrorOf([&] { camera->UpdateOutputInformation(); });
  };
  EXPECT_THAT(refusal("Blades", { 6, 2 }), HasSubstr("with blades 2: "));
  EXPECT_THAT(refusal("Blades", { 5.5 }), HasSubstr("whole numbers"));
  EXPECT_THAT(refusal("FNumber", {}), HasSubstr("needs numbers"));
  EXPECT_THAT(refusal("FNumber", Values(10001, 4)), HasSubstr("more than 10000 designs"));
  EXPECT_THAT(refusal("ZernikeOSA", { 0 }), HasSubstr("number of one term"));
  EXPECT_THAT(refusal("PadWith", { 0 }), HasSubstr("cannot be swept"));
  EXPECT_THAT(refusal("ReadNoise", { 1, 2 }), HasSubstr("needs `ExposureTime`"));
}

class SweepOnTestDevice : public WithTestDevice
{};

TEST_F(SweepOnTestDevice, UploadsTheSceneOnce)
{
  const auto camera = CameraOn(DrawNoise(128, 96, Spaced(450, 650, 5)), Wanted::SRGB, Backend::CUDA);
  camera->AddSweep("FNumber", { 2, 4 });
  camera->AddSweep("FocalLength", { 4, 8 });
  camera->AddSweep("MeanLuminance", { 1, 2 });
  camera->AddSweep("Defocus", { 0, 10 * um });
  camera->Update();
  EXPECT_EQ(m_Device->imageUploads, 1);
  EXPECT_EQ(m_Device->imageDownloads, 1);
}
} // namespace
} // namespace itk::optics::test
