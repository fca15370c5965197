// SPDX-License-Identifier: Apache-2.0
#include "Workflow/detail/CameraStage.h"

#include "Workflow/detail/SceneStages.h"
#include "itkRadianceToIrradianceImageFilter.h"
#include "itkRayTraceOpticsImageFilter.h"
#include "itkWavefrontOpticsImageFilter.h"

#include <iomanip>

namespace itk::optics
{
namespace
{
/** ISET's. */
constexpr double UsualSceneDistance = 1200;
constexpr double UsualFieldOfView = 10;

/** What the scene's file says, or else ISET. */
double
SceneValue(const SeriesHeader & scene, const char * key, const char * setting, double usual, double most)
{
  return NamingTheFile(scene.name, [&] {
    const double value = NotedNumber(scene.notes, key).value_or(usual);
    return value > 0 && value <= most ? value : throw Error(Text("its ", key, " is ", value, "; give `", setting, '`'));
  });
}
} // namespace

template <typename TFilter>
TFilter &
CameraStage::WithThinLens(const SeriesHeader & scene)
{
  auto & filter = m_Engine.Stage<TFilter>();
  filter.SetFNumber(m_Engine.FNumber());
  filter.SetFocalLength(m_Engine.FocalLength());
  const bool isGiven = m_Settings.HasSceneDistance();
  const bool hasDepth = SceneDepths().map != nullptr; // then the filter needs no distance of the scene
  const auto own = [&] {
    return hasDepth ? HUGE_VAL : SceneValue(scene, DistanceKey, "SceneDistance", UsualSceneDistance, HUGE_VAL);
  };
  filter.SetSceneDistance(isGiven ? m_Settings.GetSceneDistance() : own());
  filter.SetFallOff(m_Settings.GetFallOff());
  if (filter.GetSceneDistance() <= filter.GetFocalLength())
  {
    throw UsageError(Text("cannot image ",
                          scene.name,
                          isGiven ? ": `SceneDistance`, " : ": its distance, ",
                          filter.GetSceneDistance(),
                          " mm, is at or inside the focal length, ",
                          filter.GetFocalLength(),
                          " mm; ",
                          isGiven ? "check its unit" : "give `SceneDistance`"));
  }
  m_Engine.findings.Set("fnumber", filter.GetFNumber());
  m_Engine.findings.Set("focal_length_mm", filter.GetFocalLength());
  if (!hasDepth)
  {
    m_Engine.findings.Set("distance_mm", filter.GetSceneDistance());
  }
  return filter;
}

template <typename TFilter>
TFilter &
CameraStage::WithPadding(TFilter & filter) const
{
  filter.SetPadding(m_Settings.HasPadding() ? m_Settings.GetPadding() : -1);
  filter.SetPadWith(m_Settings.GetPadWith());
  filter.SetCropToScene(m_Settings.GetCropToScene());
  filter.SetUseNearestWavelength(m_Settings.GetUseNearestWavelength());
  return filter;
}

template <typename TFilter>
TFilter &
CameraStage::WithBlurs(const SeriesHeader & scene, const std::vector<double> & bands)
{
  auto & filter = WithPadding(WithThinLens<TFilter>(scene));
  filter.SetClipNegatives(m_Settings.GetClipNegatives());
  filter.CombineBlursOn();
  filter.SetGaussian(m_Settings.GetGaussian()[0], m_Settings.GetGaussian()[1]);
  filter.SetPillbox(m_Settings.GetPillbox());
  const ImageBase<3> * table = m_Engine.PsfTable(bands);
  const auto *         otf = dynamic_cast<const ComplexImage *>(table);
  otf ? filter.SetOTF(otf) : filter.SetPSF(static_cast<const RealImage *>(table));
  m_Report = [this, &filter] { m_Engine.findings.Set("padded_size", filter.GetPaddedSize()); };
  return filter;
}

auto
CameraStage::ReadDepths() const -> Depths
{
  std::optional<SeriesInput> input = m_Engine.Input("DepthMap");
  const bool                 isGiven = input.has_value();
  const SeriesInput          holder = input.value_or(m_Engine.MainInput());
  const auto *               file = dynamic_cast<const OpticsSeries *>(&holder.Data());
  if (const DataObject::Pointer own = file ? file->ReadDepthMap() : nullptr)
  {
    input.emplace(*own, "the depth map of " + holder.header.name);
    file = nullptr;
  }
  if (!input)
  {
    return {};
  }
  input->RequireReal();
  const std::map<std::string, double> units{ { "m", OpticsUnits::m }, { "mm", 1 }, { "um", OpticsUnits::um } };
  const Notes &                       notes = input->header.notes;
  const char *                        usual = file ? "" : "mm";
  const auto stated = units.find(notes.count(ValueUnitKey) > 0 ? notes.at(ValueUnitKey) : usual);
  const bool hasUnit = isGiven && m_Settings.HasDepthUnit();
  if (!hasUnit && stated == units.end())
  {
    throw UsageError(input->header.name + " does not state the unit of its depths; give `DepthUnit`");
  }
  const double unit = hasUnit ? m_Settings.GetDepthUnit() : stated->second;
  Depths       depths;
  depths.map = input->ReadAll<RealImage>();
  std::size_t holes = 0;
  std::for_each_n(depths.map->GetBufferPointer(), input->header.Pixels(), [&](float & depth) {
    depth = static_cast<float>(depth * unit);
    const bool  isHole = depth == 0 || std::isnan(depth);
    const float taken = isHole ? HUGE_VALF : depth;
    holes += isHole ? 1 : 0;
    depths.range = { std::min(depths.range[0], taken), std::max(depths.range[1], taken) };
  });
  if (holes > 0)
  {
    depths.warning = Text(holes, " pixels of ", input->header.name, " are zero or NaN, and count as infinitely far");
  }
  return depths;
}

auto
CameraStage::SceneDepths() -> Depths
{
  const auto given = m_Engine.Input("DepthMap");
  if (!given && (!m_Settings.HasFocusDistance() || m_Settings.HasSceneDistance()))
  {
    return {};
  }
  return m_Depths.Get(Text(given ? given->stamp : m_Engine.MainInput().stamp, ' ', m_Settings.GetDepthUnit()),
                      [&] { return ReadDepths(); });
}

auto
CameraStage::WithPupil(const SeriesHeader & scene, const std::vector<double> & bands) -> Filter &
{
  auto & filter = WithBlurs<WavefrontOpticsImageFilter<RealImage>>(scene, bands);
  filter.SetDefocus(m_Settings.GetDefocus());
  filter.SetZernikeOSA(m_Settings.GetZernikeOSA());
  filter.SetZernikeNoll(m_Settings.GetZernikeNoll());
  filter.SetLongitudinalColour(m_Settings.GetLongitudinalColour());
  filter.SetObstruction(m_Settings.GetObstruction());
  filter.SetBlades(m_Settings.GetBlades());
  filter.SetBladeAngle(m_Settings.GetBladeAngle());
  filter.SetFocusDistance(m_Settings.GetFocusDistance());
  const Depths depths = SceneDepths();
  filter.SetDepthMap(depths.map);
  m_Engine.findings.Warn(depths.warning);
  if (m_Settings.HasFocusDistance())
  {
    m_Engine.findings.Set("focus_distance_mm", m_Settings.GetFocusDistance());
  }
  if (depths.map)
  {
    m_Engine.findings.Set("depth_range_mm", depths.range);
    m_Report = [this, &filter, before = m_Report] {
      before();
      m_Engine.findings.Set("depth_layers", filter.GetNumberOfLayers());
    };
  }
  return filter;
}

auto
CameraStage::WithLens() -> Filter &
{
  auto &           filter = WithPadding(m_Engine.Stage<RayTraceOpticsImageFilter<RealImage>>());
  OpticsFindings & findings = m_Engine.findings;
  filter.SetLens(m_Settings.GetLens());
  filter.SetRotation(m_Settings.GetRotation());
  findings.Set("focal_length_mm", m_Settings.GetLens()->GetData().focalLength);
  findings.Set("fnumber", m_Settings.GetLens()->GetData().workingFNumber);
  findings.Set("field_height_mm", m_Settings.GetLens()->GetFieldHeight());
  m_Report = [&findings, &filter] {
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

auto
CameraStage::WithModel(const SeriesHeader & scene, const std::vector<double> & bands) -> Filter &
{
  const LensEngine::Model model = m_Engine.ChooseModel();
  m_Engine.findings.Set("model", Text(model));
  m_Report = [] {};
  switch (model)
  {
    case LensEngine::Model::Diffraction:
      return WithPupil(scene, bands);
    case LensEngine::Model::PSF:
      return WithBlurs<ShiftInvariantOpticsImageFilter<RealImage>>(scene, bands);
    case LensEngine::Model::RayTrace:
      return WithLens();
    default:
      return WithThinLens<RadianceToIrradianceImageFilter<RealImage>>(scene);
  }
}

auto
CameraStage::Configure(const SeriesHeader &        scene,
                       const std::vector<double> & bands,
                       const ImageBase<3> &        input,
                       Peers &                     peers,
                       bool                        prefersXyz) -> Filter &
{
  const auto pitch = m_Settings.GetPixelPitch();
  const bool hasPitch = pitch.GetNorm() != 0;
  if (hasPitch && m_Settings.HasFieldOfView())
  {
    throw UsageError("give either `PixelPitch` or `FieldOfView`");
  }
  if (m_Engine.Input("DepthMap") && !m_Settings.HasFocusDistance())
  {
    throw UsageError("`DepthMap` needs `FocusDistance`");
  }
  m_Filter = &WithModel(scene, bands);
  m_Filter->SetFieldOfView(m_Settings.HasFieldOfView() || hasPitch
                             ? m_Settings.GetFieldOfView()
                             : SceneValue(scene, FieldOfViewKey, "FieldOfView", UsualFieldOfView, 179) * Pi / 180);
  m_Filter->SetPixelPitch(pitch[0], pitch[1]);
  m_Filter->SetIrradianceFormula(m_Settings.GetIrradianceFormula());
  m_Filter->SetTransmittance(m_Settings.GetTransmittance());
  m_Filter->SetWorkMemoryLimit(m_Settings.GetMemoryLimit());
  m_Filter->SetWavelengths(bands);
  m_Filter->SetPeers(peers);
  m_Filter->SetPreferXYZ(prefersXyz);
  SceneStages::Connect(*m_Filter, input);
  Rewording([&] { SeriesEngine::Check(*m_Filter); },
            [&](const std::string & cause) {
              const bool isOutsideTable = cause.rfind("the wavelength ", 0) == 0;
              return Text("cannot image ",
                          scene.name,
                          ": ",
                          cause,
                          isOutsideTable ? "; see `Wavelengths` and `UseNearestWavelength`" : "");
            });
  return *m_Filter;
}

std::array<double, 3>
CameraStage::SpectraKey() const
{
  const auto * fourier = dynamic_cast<const ShiftInvariantOpticsImageFilter<RealImage> *>(m_Filter);
  const auto   padded = fourier ? fourier->GetPaddedSize() : Size<2>{};
  return { m_Filter->GetOutput()->GetSpacing()[0], static_cast<double>(padded[0]), static_cast<double>(padded[1]) };
}

SeriesHeader
CameraStage::ImageHeader(const SeriesHeader & scene) const
{
  OpticsFindings & findings = m_Engine.findings;
  SeriesHeader     image = scene;
  image.SetPitch(m_Settings.GetPixelPitch());
  image.TakeGrid(*m_Filter->GetOutput());
  image.notes.erase(MakerKey);
  image.notes[ValueUnitKey] = "photons/(s nm m^2)";
  if (m_Settings.HasSceneDistance())
  {
    image.notes[DistanceKey] = NoteOf(m_Settings.GetSceneDistance());
  }
  findings.Set("output_size", image.size);
  findings.Set("pitch_mm", image.placement.spacing[0]);
  if (const double angle = m_Filter->GetFieldOfView(); angle != 0)
  {
    const double widening = static_cast<double>(image.size[0]) / static_cast<double>(scene.size[0]);
    image.notes[FieldOfViewKey] = NoteOf(360 / Pi * std::atan(widening * std::tan(angle / 2)));
    findings.Set("fov_deg", std::stod(NoteOf(angle * 180 / Pi)));
    findings.Set("output_fov_deg", NotedNumber(image.notes, FieldOfViewKey).value_or(0));
  }
  return image;
}
} // namespace itk::optics
