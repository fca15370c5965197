// SPDX-License-Identifier: Apache-2.0
#include "itkCameraWorkflow.h"

#include "Workflow/detail/SceneStages.h"
#include "itkDiffractionLimitedOpticsImageFilter.h"
#include "itkMetaDataObject.h"
#include "itkRadianceToIrradianceImageFilter.h"
#include "itkRayTraceOpticsImageFilter.h"
#include "itkShiftInvariantOpticsImageFilter.h"

#include <iomanip>

namespace itk
{
namespace optics
{
namespace
{
/** ISET's default camera. */
constexpr double DefaultFNumber = 4;
constexpr double DefaultFocalLength = 3.862755;
constexpr double DefaultDistance = 1200;
constexpr double DefaultFieldOfView = 10;

class CameraEngine final : public SeriesEngine
{
public:
  explicit CameraEngine(CameraWorkflow & workflow)
    : SeriesEngine(workflow)
    , m_Settings(workflow)
  {}

private:
  using Model = WorkflowEnums::LensModel;
  using CameraFilter = CameraImageFilterBase<RealImage, RealImage>;
  using Tracer = RayTraceOpticsImageFilter<RealImage>;

  Model
  ChooseModel() const
  {
    const std::array blurs{
      Input("PSF").has_value(), m_Settings.HasGaussian(), m_Settings.HasPillbox(), m_Settings.GetLens() != nullptr
    };
    const auto count = std::count(blurs.begin(), blurs.end(), true);
    if (count > 1)
    {
      throw UsageError("give only one of `Lens`, `PSF`, `Gaussian` and `Pillbox`");
    }
    const Model thin = count > 0 ? Model::PSF : Model::Diffraction;
    const Model implied = m_Settings.GetLens() ? Model::RayTrace : thin;
    const Model model = m_Settings.HasModel() ? m_Settings.GetModel() : implied;
    if (model != implied && (model != Model::NoBlur || implied != Model::Diffraction))
    {
      const std::map<Model, std::string> needs{ { Model::PSF, "needs `PSF`, `Gaussian` or `Pillbox`" },
                                                { Model::RayTrace, "needs `Lens`" } };
      throw UsageError(
        Text("`Model` ",
             model,
             ' ',
             needs.count(model) > 0 ? needs.at(model) : "takes no `Lens`, `PSF`, `Gaussian` or `Pillbox`"));
    }
    return model;
  }

  /** What the scene's file says, or else ISET. */
  double
  SceneValue(const char * key, const char * setting, double usual, double most) const
  {
    return NamingTheFile(m_Scene.name, [&] {
      const double value = NotedNumber(m_Scene.notes, key).value_or(usual);
      return value > 0 && value <= most ? value
                                        : throw Error(Text("its ", key, " is ", value, "; give `", setting, '`'));
    });
  }

  /** What the PSF's file says of its optics. */
  double
  PsfValue(const char * key, double usual) const
  {
    const auto  psf = Input("PSF");
    std::string text;
    return psf && ExposeMetaData(psf->Data().GetMetaDataDictionary(), key, text)
             ? NotedNumber({ { key, text } }, key).value_or(usual)
             : usual;
  }

  template <typename TFilter>
  TFilter &
  WithThinLens()
  {
    auto & filter = Stage<TFilter>();
    filter.SetFNumber(m_Settings.HasFNumber() ? m_Settings.GetFNumber() : PsfValue(PsfFNumberKey, DefaultFNumber));
    filter.SetFocalLength(m_Settings.HasFocalLength() ? m_Settings.GetFocalLength()
                                                      : PsfValue(PsfFocalLengthKey, DefaultFocalLength));
    const bool isGiven = m_Settings.HasSceneDistance();
    filter.SetSceneDistance(isGiven ? m_Settings.GetSceneDistance()
                                    : SceneValue(DistanceKey, "SceneDistance", DefaultDistance, HUGE_VAL));
    filter.SetFallOff(m_Settings.GetFallOff());
    if (filter.GetSceneDistance() <= filter.GetFocalLength())
    {
      throw UsageError(Text("cannot image ",
                            m_Scene.name,
                            isGiven ? ": `SceneDistance`, " : ": its distance, ",
                            filter.GetSceneDistance(),
                            " mm, is at or inside the focal length, ",
                            filter.GetFocalLength(),
                            " mm; ",
                            isGiven ? "check its unit" : "give `SceneDistance`"));
    }
    findings.Set("fnumber", filter.GetFNumber());
    findings.Set("focal_length_mm", filter.GetFocalLength());
    findings.Set("distance_mm", filter.GetSceneDistance());
    return filter;
  }

  template <typename TFilter>
  TFilter &
  WithPadding(TFilter & filter)
  {
    filter.SetPadding(m_Settings.HasPadding() ? m_Settings.GetPadding() : -1);
    filter.SetPadWith(m_Settings.GetPadWith());
    filter.SetCropToScene(m_Settings.GetCropToScene());
    return filter;
  }

  template <typename TFilter>
  TFilter &
  WithFourierOptics()
  {
    auto & filter = WithPadding(WithThinLens<TFilter>());
    filter.SetClipNegatives(m_Settings.GetClipNegatives());
    m_Report = [this, &filter] { findings.Set("padded_size", filter.GetPaddedSize()); };
    return filter;
  }

  template <typename TImage>
  ImageBase<3>::Pointer
  ReadTable(const SeriesInput & input) const
  {
    const auto table = input.ReadAll<TImage>();
    const auto name = input.Data().GetObjectName().empty() ? input.header.name : input.Data().GetObjectName();
    table->SetObjectName(name);
    if (const auto pitch = m_Settings.GetPSFPitch(); m_Settings.HasPSFPitch() && !IsComplex(input.header.type))
    {
      if (!std::isfinite(pitch[0] + pitch[1]) || pitch[0] <= 0 || pitch[1] <= 0)
      {
        throw UsageError("`PSFPitch` must be positive");
      }
      const auto centre = CentreOf(*table);
      table->SetDirection(RealImage::DirectionType::GetIdentity());
      table->SetSpacing(MakeVector(pitch[0], pitch[1], 1.0));
      table->SetOrigin(MakePoint(-centre[0] * pitch[0], -centre[1] * pitch[1], 0.0));
    }
    else if (PsfValue(PsfHasSpacingKey, input.header.HasPitch() ? 1 : 0) == 0)
    {
      throw UsageError(name + (IsComplex(input.header.type)
                                 ? " is complex, and so an OTF, but does not state its spacing in cycles/mm"
                                 : " does not state the spacing of its samples; give `PSFPitch`"));
    }
    return table.GetPointer();
  }

  CameraFilter &
  WithBlur()
  {
    auto & filter = WithFourierOptics<ShiftInvariantOpticsImageFilter<RealImage>>();
    filter.SetUseNearestWavelength(m_Settings.GetUseNearestWavelength());
    const auto psf = Input("PSF");
    if (!psf)
    {
      m_Settings.HasGaussian() ? filter.SetGaussian(m_Settings.GetGaussian()[0], m_Settings.GetGaussian()[1])
                               : filter.SetPillbox(m_Settings.GetPillbox());
      return filter;
    }
    const bool     isOtf = IsComplex(psf->header.type);
    ImageBase<3> * table = m_Table.Get(Text(psf->stamp, m_Settings.GetPSFPitch()), [&] {
      return isOtf ? ReadTable<ComplexImage>(*psf) : ReadTable<RealImage>(*psf);
    });
    isOtf ? filter.SetOTF(static_cast<ComplexImage *>(table)) : filter.SetPSF(static_cast<RealImage *>(table));

    const auto   bands = m_Scene.Wavelengths();
    const double least = PsfValue(PsfShortestKey, 0);
    const double most = PsfValue(PsfLongestKey, HUGE_VAL);
    const auto   isOutside = [&](double band) { return band < least - Nanometre || band > most + Nanometre; };
    if (!m_Settings.GetUseNearestWavelength() && std::any_of(bands.begin(), bands.end(), isOutside))
    {
      findings.Warn(Text(table->GetObjectName(),
                         " is one PSF, for ",
                         least / Nanometre,
                         most > least ? Text(" to ", most / Nanometre) : "",
                         " nm, and serves for all bands"));
    }
    return filter;
  }

  CameraFilter &
  WithLens()
  {
    auto & filter = WithPadding(Stage<Tracer>());
    filter.SetLens(m_Settings.GetLens());
    filter.SetUseNearestWavelength(m_Settings.GetUseNearestWavelength());
    filter.SetRotation(m_Settings.GetRotation());
    findings.Set("focal_length_mm", m_Settings.GetLens()->GetData().focalLength);
    findings.Set("fnumber", m_Settings.GetLens()->GetData().workingFNumber);
    findings.Set("field_height_mm", m_Settings.GetLens()->GetFieldHeight());
    m_Report = [this, &filter] {
      findings.Set("kernel_size", filter.GetKernelSize());
      findings.Set("angles", filter.GetNumberOfAngles());
      findings.Set("angle_error", filter.GetAngleError());
      if (filter.GetAngleError() > 3e-3)
      {
        findings.Warn(Text(std::setprecision(2),
                           "the PSFs have more fine detail than ",
                           filter.GetNumberOfAngles(),
                           " angles follow, and a kernel may be off by ",
                           100 * filter.GetAngleError(),
                           " %",
                           filter.GetNumberOfAngles() < 2048 ? "; raise `MemoryLimit`" : ""));
      }
    };
    return filter;
  }

  CameraFilter &
  WithModel(Model model)
  {
    m_Report = [] {};
    switch (model)
    {
      case Model::Diffraction:
        return WithFourierOptics<DiffractionLimitedOpticsImageFilter<RealImage>>();
      case Model::PSF:
        return WithBlur();
      case Model::RayTrace:
        return WithLens();
      default:
        return WithThinLens<RadianceToIrradianceImageFilter<RealImage>>();
    }
  }

  /** Returns the header of the image, for which the filter needs no pixels. */
  SeriesHeader
  PlanImage()
  {
    const bool   hasPitch = m_Settings.GetPixelPitch().GetNorm() != 0;
    const auto   noted = [&] { return SceneValue(FieldOfViewKey, "FieldOfView", DefaultFieldOfView, 179) * Pi / 180; };
    const double angle = m_Settings.HasFieldOfView() || hasPitch ? m_Settings.GetFieldOfView() : noted();
    if (hasPitch && m_Settings.HasFieldOfView())
    {
      throw UsageError("give either `PixelPitch` or `FieldOfView`");
    }
    m_Camera->SetFieldOfView(angle);
    m_Camera->SetIrradianceFormula(m_Settings.GetIrradianceFormula());
    m_Camera->SetTransmittance(m_Settings.GetTransmittance());
    m_Camera->SetWorkMemoryLimit(m_Settings.GetMemoryLimit());
    m_Camera->SetPeers(*peers);
    m_Scene.GiveGrid(*m_Outline, m_Scene.size[2]);
    m_Scene.GiveMetaData(m_Outline->GetMetaDataDictionary());
    m_Outline->Modified();
    m_Camera->SetInput(m_Outline);
    try
    {
      Check(*m_Camera);
    }
    catch (const UsageError & error)
    {
      const bool isOutsideTable = std::string_view(error.what()).rfind("the wavelength ", 0) == 0;
      throw UsageError(Text("cannot image ",
                            m_Scene.name,
                            ": ",
                            error.what(),
                            isOutsideTable ? "; see `Wavelengths` and `UseNearestWavelength`" : ""));
    }
    SeriesHeader image = m_Scene;
    image.TakeGrid(*m_Camera->GetOutput());
    image.notes.erase(MakerKey);
    image.notes[ValueUnitKey] = "photons/(s nm m^2)";
    findings.Set("output_size", image.size);
    findings.Set("pitch_mm", image.placement.spacing[0]);
    if (!hasPitch)
    {
      const double widening = static_cast<double>(image.size[0]) / static_cast<double>(m_Scene.size[0]);
      image.notes[FieldOfViewKey] = NoteOf(360 / Pi * std::atan(widening * std::tan(angle / 2)));
      findings.Set("fov_deg", std::stod(NoteOf(angle * 180 / Pi)));
      findings.Set("output_fov_deg", NotedNumber(image.notes, FieldOfViewKey).value_or(0));
    }
    return image;
  }

  void
  CheckSettings() const override
  {
    RequireQuantity(m_Settings.GetQuantity(), { Quantity::Spectral, Quantity::XYZ, Quantity::SRGB });
    ChooseModel();
  }

  double
  CoreSeconds() override
  {
    constexpr std::size_t usualBands = 31; // which a picture gets
    const SeriesHeader    scene = MainInput().header;
    return (ChooseModel() == Model::RayTrace ? 200e-9 : 25e-9) *
           static_cast<double>(scene.Area() * std::max(scene.size[2], usualBands));
  }

  void
  Prepare() override
  {
    const Model model = ChooseModel();
    findings.Set("model", Text(model));
    m_Scene = m_Stages.Prepare(MainInput(), m_Settings.GetWavelengths());
    m_Scene.SetPitch(m_Settings.GetPixelPitch());
    m_StatesPhotons = m_Scene.notes.erase(PhotonsKey) > 0;
    if (m_Scene.notes.erase(IrradianceKey) > 0 && m_Settings.GetIrradianceFormula() != CameraEnums::Irradiance::None)
    {
      findings.Warn(
        m_Scene.name +
        " is an optical image, and is taken for a scene; `IrradianceFormula` none without the fall-off only blurs it");
    }
    if (m_Settings.HasSceneDistance())
    {
      m_Scene.notes[DistanceKey] = NoteOf(m_Settings.GetSceneDistance());
    }
    m_Camera = &WithModel(model);
    const SeriesHeader image = PlanImage();
    // A cube that is larger than the work memory goes through the device in batches of bands.
    const SizeValueType limit =
      m_Settings.GetMemoryLimit() > 0 ? m_Settings.GetMemoryLimit() : CameraFilter::DefaultWorkMemory;
    m_StaysOnDevice =
      sizeof(float) * image.Pixels() <= limit && peers->Size() == 1 && !m_Settings.GetMeasureLuminance();
    Declare(Result, SceneStages::HeaderOf(image, m_Settings.GetQuantity()));
  }

  /** A scene in watts or in counts looks like one in photons that is darker than any night, and has other colours. Its
   * bands come out right in any unit. */
  void
  RequireKnownUnit(const RealImage & scene) const
  {
    constexpr float leastPhotons = 1e8f; // some 1e-9 cd/m^2 if all bands have them
    const float *   pixels = scene.GetBufferPointer();
    const float *   end = pixels + scene.GetBufferedRegion().GetNumberOfPixels();
    const bool      isSeen = m_Settings.GetQuantity() != Quantity::Spectral || m_Settings.GetMeasureLuminance();
    if (isSeen && !m_StatesPhotons && !m_Settings.HasSceneInWatts() && !m_Settings.HasMeanLuminance() &&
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

  void
  Compute(std::size_t) override
  {
    const ImageBase<3>::Pointer scene =
      m_Stages.Load(m_StaysOnDevice && !m_Settings.GetSceneInWatts() && !m_Settings.HasMeanLuminance() &&
                    m_Settings.GetPixelPitch().GetNorm() == 0);
    if (auto * onHost = dynamic_cast<RealImage *>(scene.GetPointer()))
    {
      onHost->DisconnectPipeline();
      onHost->SetSpacing(m_Outline->GetSpacing());
      RequireKnownUnit(*onHost);
      if (m_Settings.GetSceneInWatts())
      {
        ScaleBands(*onHost, [](double wavelength) { return 1 / OpticsSpectrum::GetPhotonEnergy(wavelength); });
      }
      if (m_Settings.HasMeanLuminance())
      {
        ScaleToLuminance(*onHost, m_Settings.GetMeanLuminance(), m_Scene.name);
      }
      if (m_Settings.GetMeasureLuminance())
      {
        findings.Set("mean_luminance", OpticsSpectrum::GetMeanLuminance(onHost));
      }
    }
    SceneStages::Connect(*m_Camera, *scene);
    const ImageBase<3>::Pointer image = RunTo(m_StaysOnDevice, *m_Camera);
    m_Report();
    const bool leads = peers->Rank() == 0;
    if (leads && m_Settings.GetMeasureLuminance())
    {
      findings.Set("mean_illuminance_lux", OpticsSpectrum::GetMeanLuminance(m_Camera->GetOutput()));
    }
    Emit(Result,
         m_Stages.Take(*image, leads ? m_Settings.GetQuantity() : Quantity::Spectral, m_Settings.GetExposure()));
    m_Camera->SetInput(m_Outline); // frees the scene
  }

  const CameraWorkflow &        m_Settings;
  SceneStages                   m_Stages{ *this };
  SeriesHeader                  m_Scene;
  RealImage::Pointer            m_Outline{ RealImage::New() }; ///< the scene without its pixels
  Cached<ImageBase<3>::Pointer> m_Table;
  CameraFilter *                m_Camera{};
  std::function<void()>         m_Report; ///< notes the model's own findings
  bool                          m_StaysOnDevice{};
  bool                          m_StatesPhotons{};
};
} // namespace
} // namespace optics

CameraWorkflow::CameraWorkflow()
  : OpticsSeriesFilter("camera")
{
  this->SetEngine(std::make_unique<optics::CameraEngine>(*this));
}
} // namespace itk
