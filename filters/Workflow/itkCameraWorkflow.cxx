// SPDX-License-Identifier: Apache-2.0
#include "itkCameraWorkflow.h"

#include "Workflow/detail/CameraStage.h"
#include "Workflow/detail/SceneStages.h"
#include "Workflow/detail/SweepResults.h"

#include <numeric>

namespace itk
{
namespace optics
{
namespace
{
class CameraEngine final : public LensEngine
{
public:
  explicit CameraEngine(CameraWorkflow & workflow)
    : LensEngine(workflow)
    , m_Settings(workflow)
  {}

  OpticsTable
  Table() const override
  {
    return m_Results.Table(m_Grid);
  }

  Sketch
  Overview() const override
  {
    return m_Grid.IsSwept() ? m_Results.Sheet() : Sketch();
  }

private:
  using SensorOutput = CameraEnums::SensorOutput;

  void
  CheckSettings() const override
  {
    RequireQuantity(m_Settings.GetQuantity(),
                    { Quantity::Unchanged,
                      Quantity::Spectral,
                      Quantity::XYZ,
                      Quantity::SRGB,
                      Quantity::Electrons,
                      Quantity::Raw,
                      Quantity::Developed });
    if (m_Settings.GetSweeps().empty()) // or else each design is checked
    {
      ChooseModel();
    }
  }

  double
  CoreSeconds() override
  {
    constexpr std::size_t usualBands = 31;  // which a picture gets
    constexpr double      usualPasses = 30; // of a scene with depth
    const SeriesHeader    scene = MainInput().header;
    const std::size_t     designs = DesignGrid(m_Settings.GetSweeps()).Count();
    return (m_Settings.GetLens() ? 200e-9 : 25e-9) * (Input("DepthMap") ? usualPasses : 1) *
           static_cast<double>(designs * scene.Area() * std::max(scene.size[2], usualBands));
  }

  Quantity
  ChooseQuantity() const
  {
    const Quantity wanted = m_Settings.GetQuantity();
    if (wanted == Quantity::Unchanged)
    {
      return m_Sensor.IsDescribed() ? Quantity::Raw : Quantity::Spectral;
    }
    return wanted == Quantity::SRGB && m_Sensor.IsDescribed() ? Quantity::Developed : wanted;
  }

  std::optional<SensorOutput>
  ChosenSensorOutput() const
  {
    const std::map<Quantity, SensorOutput> outputs{ { Quantity::Electrons, SensorOutput::Electrons },
                                                    { Quantity::Raw, SensorOutput::Raw },
                                                    { Quantity::Developed, SensorOutput::Developed } };
    return outputs.count(m_Quantity) > 0 ? std::optional(outputs.at(m_Quantity)) : std::nullopt;
  }

  bool
  MakesSheet() const
  {
    return m_Grid.IsSwept() && (m_Quantity == Quantity::SRGB || m_Quantity == Quantity::Developed);
  }

  /** The peers share the designs of a sheet, and else the bands of each image. */
  Peers &
  PeersOfImage() const
  {
    return MakesSheet() ? Peers::Alone() : *peers;
  }

  /** Does nothing unless a design has other wavelengths. */
  void
  PlanScene()
  {
    if (m_Wanted == m_Settings.GetWavelengths())
    {
      return;
    }
    m_Scene = m_Stages.Prepare(MainInput(), m_Settings.GetWavelengths());
    m_Bands = m_Scene.Wavelengths();
    m_StatesPhotons = m_Scene.notes.erase(PhotonsKey) > 0;
    if (m_Scene.notes.erase(IrradianceKey) > 0 && m_Settings.GetIrradianceFormula() != CameraEnums::Irradiance::None)
    {
      findings.Warn(
        m_Scene.name +
        " is an optical image, and is taken for a scene; `IrradianceFormula` none without the fall-off only blurs it");
    }
    m_Scene.GiveGrid(*m_Outline, m_Scene.size[2]);
    m_Scene.GiveMetaData(m_Outline->GetMetaDataDictionary());
    m_Outline->Modified();
    m_Loaded = nullptr;
    m_Wanted = m_Settings.GetWavelengths();
  }

  CameraStage::Filter &
  ConfigureCamera(const ImageBase<3> & scene)
  {
    return m_Camera.Configure(m_Scene, m_Bands, scene, PeersOfImage(), MakesSheet() && m_Quantity == Quantity::SRGB);
  }

  /** Checks the settings as they are now. The filters need no pixels for that. */
  CameraStage::Filter &
  PlanDesign()
  {
    PlanScene();
    m_Quantity = ChooseQuantity();
    if (m_Grid.IsSwept() && ChosenSensorOutput() && !m_Settings.HasExposureTime())
    {
      throw UsageError("a sweep with a sensor needs `ExposureTime`, so that its designs can be compared");
    }
    return ConfigureCamera(*m_Outline);
  }

  SeriesHeader
  PlanResult(CameraStage::Filter & camera)
  {
    const SeriesHeader image = m_Camera.ImageHeader(m_Scene);
    const auto         output = ChosenSensorOutput();
    return output ? SensorStage::HeaderOf(image, m_Sensor.Configure(*camera.GetOutput(), *output))
                  : SceneStages::HeaderOf(image, m_Quantity);
  }

  void
  Prepare() override
  {
    m_Results.Clear();
    PlanGrid();
    m_Wanted.reset();
    SeriesHeader               result;
    std::array<std::size_t, 2> largest{};
    m_Keys.clear();
    for (std::size_t design = 0; design < m_Grid.Count(); ++design)
    {
      m_Grid.With(*this, design, [&] {
        auto & camera = PlanDesign();
        m_Keys.push_back(m_Camera.SpectraKey());
        const SeriesHeader own = PlanResult(camera);
        largest = { std::max(largest[0], own.size[0]), std::max(largest[1], own.size[1]) };
        if (design == 0)
        {
          result = own;
        }
        else if (!MakesSheet() && own.size != result.size)
        {
          throw UsageError("the result differs in size from that of the first design, so they fit only into a picture");
        }
      });
    }
    m_Results.Begin(m_Grid, largest);
    if (MakesSheet())
    {
      result = m_Results.SheetHeader();
    }
    else if (m_Grid.IsSwept())
    {
      result.time.volumes = m_Grid.Count();
      result.time.isStated = result.size[2] > 1;
      result.size[2] *= m_Grid.Count();
      result.placement.dimension = 3;
      if (const auto columns = m_Grid.Columns(); std::count(columns.begin(), columns.end(), "wavelengths_nm") > 0)
      {
        result.notes.erase(WavelengthsKey); // the table has them
      }
      SetFrameCount(1, m_Grid.Count());
      ComputeInOrder();
    }
    Declare(Result, result);
  }

  /** A scene in watts or in counts looks like one in photons that is darker than any night, and has other colours. Its
   * bands come out right in any unit. Some of ISET's scenes have the spectra of photons on an arbitrary scale, which
   * only a sensor minds. */
  void
  RequireKnownUnit(const RealImage & scene) const
  {
    constexpr float leastPhotons = 1e8f; // some 1e-9 cd/m^2 if all bands have them
    const float *   pixels = scene.GetBufferPointer();
    const float *   end = pixels + scene.GetBufferedRegion().GetNumberOfPixels();
    const bool      isSeen = m_Quantity != Quantity::Spectral || m_Settings.GetMeasureLuminance() || m_Grid.IsSwept();
    const bool      needsUnit = ChosenSensorOutput() || (isSeen && !m_StatesPhotons);
    if (needsUnit && !m_Settings.HasSceneInWatts() && !m_Settings.HasMeanLuminance() &&
        std::none_of(pixels, end, [](float value) { return value >= leastPhotons; }) &&
        std::any_of(pixels, end, [](float value) { return value > 0; }))
    {
      throw UsageError(Text(m_Scene.name,
                            " reaches only ",
                            *std::max_element(pixels, end),
                            ", far too little for photons/s/sr/nm/m^2; say what it is in with `SceneInWatts`, or scale "
                            "it with `MeanLuminance`"));
    }
  }

  /** A cube that is larger than the work memory goes through the device in batches of bands. */
  bool
  FitsWorkMemory(std::size_t pixels) const
  {
    const SizeValueType limit = m_Settings.GetMemoryLimit();
    return sizeof(float) * pixels <= (limit > 0 ? limit : CameraStage::Filter::DefaultWorkMemory) &&
           PeersOfImage().Size() == 1;
  }

  ImageBase<3>::Pointer
  LoadScene()
  {
    const bool            needsLuminance = m_Settings.HasMeanLuminance() || m_Settings.GetMeasureLuminance();
    ImageBase<3>::Pointer scene =
      m_Stages.Load(FitsWorkMemory(m_Scene.Pixels()) && !m_Settings.GetSceneInWatts() && !needsLuminance);
    if (auto * onHost = dynamic_cast<RealImage *>(scene.GetPointer()))
    {
      onHost->DisconnectPipeline();
      RequireKnownUnit(*onHost);
      if (m_Settings.GetSceneInWatts())
      {
        ScaleBands(*onHost, [](double wavelength) { return 1 / OpticsSpectrum::GetPhotonEnergy(wavelength); });
      }
      m_Luminance = needsLuminance ? OpticsSpectrum::GetMeanLuminance(onHost) : 0;
    }
    if (m_Settings.HasMeanLuminance() && m_Luminance <= 0)
    {
      throw Error(m_Scene.name + " has no visible light, so it cannot be scaled to a mean luminance");
    }
    return scene;
  }

  /** Returns the spectral image of the settings as they are now. */
  const ImageBase<3> &
  Expose()
  {
    PlanScene();
    m_Loaded = m_Loaded ? m_Loaded : LoadScene();
    m_Filter = &ConfigureCamera(*m_Loaded);
    m_Filter->SetRadianceScale(m_Settings.HasMeanLuminance() ? m_Settings.GetMeanLuminance() / m_Luminance : 1);
    const bool measures = m_Settings.GetMeasureLuminance() && !m_Grid.IsSwept();
    const bool stays =
      FitsWorkMemory(m_Filter->GetOutput()->GetLargestPossibleRegion().GetNumberOfPixels()) && !measures;
    const ImageBase<3> & image = *RunTo(stays, *m_Filter);
    m_Camera.Report();
    if (measures && peers->Rank() == 0)
    {
      findings.Set("mean_luminance", m_Luminance * m_Filter->GetRadianceScale());
      findings.Set("mean_illuminance_lux", OpticsSpectrum::GetMeanLuminance(m_Filter->GetOutput()));
    }
    return image;
  }

  void
  AddToSweep(std::size_t design, const ImageBase<3> & image)
  {
    SensorStage::Filter * sensor = ChosenSensorOutput() ? &m_Sensor.Configure(image, SensorOutput::Linear) : nullptr;
    if (sensor)
    {
      m_Sensor.Run(*sensor);
    }
    const auto & xyz =
      dynamic_cast<const DeviceReal &>(m_Filter->GivesXYZ() ? image : *m_Stages.Take(image, Quantity::XYZ, 0));
    m_Results.Add(design, xyz, sensor, m_Settings.GetExposure());
  }

  void
  ComputeSheet()
  {
    const auto               count = static_cast<int>(m_Grid.Count());
    const int                first = peers->StartOf(peers->Rank(), count);
    std::vector<std::size_t> own(peers->StartOf(peers->Rank() + 1, count) - first);
    std::iota(own.begin(), own.end(), first);
    std::stable_sort(own.begin(), own.end(), [&](std::size_t a, std::size_t b) { return m_Keys[a] < m_Keys[b]; });
    peers->RequireSame(Text(m_Scene.Pixels()), "scene");
    for (int done = 0; done < static_cast<int>(own.size()); ++done)
    {
      StartPart(done, static_cast<int>(own.size()));
      m_Grid.With(*this, own[done], [&] { AddToSweep(own[done], Expose()); });
    }
    Timed("sheet", [&] {
      m_Results.Finish(*peers);
      m_Sheet = peers->Rank() == 0 ? PictureOf(m_Results.Sheet()) : nullptr;
    });
    Emit(Result, m_Sheet);
  }

  void
  ComputeImage(std::size_t design)
  {
    const ImageBase<3> & image = Expose();
    if (peers->Rank() > 0)
    {
      Emit(Result, &image);
      return;
    }
    if (m_Grid.IsSwept())
    {
      AddToSweep(design, image);
    }
    if (m_Grid.IsSwept() && design + 1 == m_Grid.Count())
    {
      m_Results.Finish(Peers::Alone());
    }
    const auto output = ChosenSensorOutput();
    Emit(Result,
         output ? m_Sensor.Run(m_Sensor.Configure(image, *output))
                : m_Stages.Take(image, m_Quantity, m_Settings.GetExposure()));
  }

  void
  Compute(std::size_t result) override
  {
    MakesSheet() ? ComputeSheet() : m_Grid.With(*this, result, [&] { ComputeImage(result); });
    if (result + 1 == ResultCount() && m_Loaded)
    {
      m_Filter->SetInput(m_Outline); // frees the scene
      m_Loaded = nullptr;
    }
  }

  const CameraWorkflow &             m_Settings;
  SceneStages                        m_Stages{ *this };
  CameraStage                        m_Camera{ *this, m_Settings };
  SensorStage                        m_Sensor{ *this, m_Settings };
  SweepResults                       m_Results{ *this };
  Quantity                           m_Quantity{};
  std::optional<std::vector<double>> m_Wanted; ///< the setting of wavelengths that the next three are for
  SeriesHeader                       m_Scene;
  std::vector<double>                m_Bands;
  RealImage::Pointer                 m_Outline{ RealImage::New() }; ///< the scene without its pixels
  ImageBase<3>::Pointer              m_Loaded;
  double                             m_Luminance{}; ///< of that, if it is needed
  bool                               m_StatesPhotons{};
  std::vector<std::array<double, 3>> m_Keys; ///< of each design's spectra
  CameraStage::Filter *              m_Filter{};
  MaskImage::Pointer                 m_Sheet;
};
} // namespace
} // namespace optics

CameraWorkflow::CameraWorkflow()
  : LensWorkflowBase("camera")
{
  this->SetEngine(std::make_unique<optics::CameraEngine>(*this));
}
} // namespace itk
