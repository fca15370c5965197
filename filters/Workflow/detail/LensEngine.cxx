// SPDX-License-Identifier: Apache-2.0
#include "Workflow/detail/LensEngine.h"

#include "Camera/detail/SampledBlur.h"
#include "itkMetaDataObject.h"

namespace itk::optics
{
const char *
LensEngine::PupilSetting() const
{
  const std::array<std::pair<const char *, bool>, 7> settings{ { { "Defocus", m_Lens.HasDefocus() },
                                                                 { "FocusDistance", m_Lens.HasFocusDistance() },
                                                                 { "ZernikeOSA", !m_Lens.GetZernikeOSA().empty() },
                                                                 { "ZernikeNoll", !m_Lens.GetZernikeNoll().empty() },
                                                                 { "LongitudinalColour",
                                                                   !m_Lens.GetLongitudinalColour().empty() },
                                                                 { "Obstruction", m_Lens.HasObstruction() },
                                                                 { "Blades", m_Lens.HasBlades() } } };
  const auto *                                       found =
    std::find_if(settings.begin(), settings.end(), [](const auto & setting) { return setting.second; });
  return found == settings.end() ? nullptr : found->first;
}

auto
LensEngine::ChooseModel() const -> Model
{
  const char * ofPupil = PupilSetting();
  const bool   hasPsf = Input("PSF").has_value();
  const bool   hasBlur = hasPsf || m_Lens.HasGaussian() || m_Lens.HasPillbox();
  const bool   hasLens = m_Lens.GetLens() != nullptr;
  if (hasLens && (hasBlur || ofPupil))
  {
    throw UsageError(hasBlur ? "a `Lens` brings its own blur, and takes no `PSF`, `Gaussian` or `Pillbox`"
                             : Text("a `Lens` brings its own blur, and takes no `", ofPupil, '`'));
  }
  const Model thin = hasPsf && !ofPupil ? Model::PSF : Model::Diffraction;
  const Model implied = hasLens ? Model::RayTrace : thin;
  const Model model = m_Lens.HasModel() ? m_Lens.GetModel() : implied;
  const auto  refuse = [&](bool isWrong, const std::string & why) {
    if (isWrong)
    {
      throw UsageError(Text("`Model` ", model, ' ', why));
    }
  };
  refuse(model == Model::RayTrace && !hasLens, "needs `Lens`");
  refuse(model == Model::PSF && !hasBlur, "needs `PSF`, `Gaussian` or `Pillbox`");
  refuse(model == Model::Diffraction && hasLens, "takes no `Lens`");
  refuse(model == Model::NoBlur && (hasLens || hasBlur), "takes no `Lens`, `PSF`, `Gaussian` or `Pillbox`");
  refuse(model != Model::Diffraction && ofPupil, Text("has no pupil, and takes no `", ofPupil ? ofPupil : "", '`'));
  return model;
}

void
LensEngine::PlanGrid()
{
  m_Grid = DesignGrid(m_Lens.GetSweeps());
  if (m_Grid.IsSwept())
  {
    findings.Set("designs", m_Grid.Count());
  }
}

double
LensEngine::PsfValue(const char * key, double usual) const
{
  const auto  psf = Input("PSF");
  std::string text;
  return psf && ExposeMetaData(psf->Data().GetMetaDataDictionary(), key, text)
           ? NotedNumber({ { key, text } }, key).value_or(usual)
           : usual;
}

double
LensEngine::FNumber() const
{
  constexpr double ofIset = 4;
  return m_Lens.HasFNumber() ? m_Lens.GetFNumber() : PsfValue(PsfFNumberKey, ofIset);
}

double
LensEngine::FocalLength() const
{
  constexpr double ofIset = 3.862755;
  return m_Lens.HasFocalLength() ? m_Lens.GetFocalLength() : PsfValue(PsfFocalLengthKey, ofIset);
}

template <typename TImage>
ImageBase<3>::Pointer
LensEngine::ReadTable(const SeriesInput & input) const
{
  const auto table = input.ReadAll<TImage>();
  const auto name = input.Data().GetObjectName().empty() ? input.header.name : input.Data().GetObjectName();
  table->SetObjectName(name);
  if (const auto pitch = m_Lens.GetPSFPitch(); m_Lens.HasPSFPitch() && !IsComplex(input.header.type))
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

const ImageBase<3> *
LensEngine::PsfTable(const std::vector<double> & bands)
{
  const auto psf = Input("PSF");
  if (!psf)
  {
    return nullptr;
  }
  const ImageBase<3> * table = m_Table.Get(Text(psf->stamp, m_Lens.GetPSFPitch()), [&] {
    return IsComplex(psf->header.type) ? ReadTable<ComplexImage>(*psf) : ReadTable<RealImage>(*psf);
  });
  const double         least = PsfValue(PsfShortestKey, 0);
  const double         most = PsfValue(PsfLongestKey, HUGE_VAL);
  const auto           isOutside = [&](double band) { return band < least - Nanometre || band > most + Nanometre; };
  if (!m_Lens.GetUseNearestWavelength() && std::any_of(bands.begin(), bands.end(), isOutside))
  {
    findings.Warn(Text(table->GetObjectName(),
                       " is one PSF, for ",
                       least / Nanometre,
                       most > least ? Text(" to ", most / Nanometre) : "",
                       " nm, and serves for all bands"));
  }
  if (const char * ofPupil = PupilSetting(); ofPupil && !m_Lens.HasModel())
  {
    findings.Warn(
      Text('`', ofPupil, "` brings a pupil, so ", table->GetObjectName(), " blurs on top of its diffraction"));
  }
  return table;
}
} // namespace itk::optics
