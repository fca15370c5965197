// SPDX-License-Identifier: Apache-2.0
#include "itkSpeckleWorkflow.h"

#include "Core/detail/Quantile.h"
#include "Workflow/detail/BurstRestorer.h"
#include "Workflow/detail/FilmHeader.h"
#include "Workflow/detail/FilmStage.h"
#include "itkOpticsConfigure.h"

#include <iomanip>

namespace itk
{
namespace optics
{
namespace
{
class SpeckleEngine final : public SeriesEngine
{
public:
  explicit SpeckleEngine(SpeckleWorkflow & workflow)
    : SeriesEngine(workflow)
    , m_Settings(workflow)
  {}

private:
  /** What a film keeps of each burst. */
  static constexpr std::array<const char *, 4> SeeingKeys{ "d_over_r0", "r0_mm", "ao_modes", "ao_efficiency" };

  bool
  UsesBispectrum() const
  {
    return m_Settings.GetRestoration() == WorkflowEnums::Restoration::Bispectrum;
  }

  bool
  IsFilm() const
  {
    return m_Header.size[2] > 1;
  }

  void
  CheckSettings() const override
  {
    if (UsesBispectrum())
    {
      m_Settings.CheckTelescope();
    }
    else if (m_Settings.GetDeconvolve() || Input("ReferenceStar") || Input(BurstRestorer::NarrowBand))
    {
      throw UsageError("`Deconvolve`, `ReferenceStar` and `NarrowBand` are for `Restoration` bispectrum");
    }
    if (m_Settings.GetBurstLength() == 1)
    {
      throw UsageError("`BurstLength` is 1, but a burst needs at least two frames");
    }
  }

  double
  CoreSeconds() override
  {
    return (UsesBispectrum() ? 130 : 40) * NanosecondEach();
  }

  void
  Prepare() override
  {
    const SeriesHeader recording = MainInput().header;
    const std::size_t  frames = recording.size[2];
    RequireBurst(recording);
    if (frames < 2)
    {
      throw Error(recording.name +
                  " holds a single frame; a burst needs at least two, and about a hundred for a good result");
    }
    const std::size_t length = m_Settings.GetBurstLength() > 0 ? m_Settings.GetBurstLength() : frames;
    m_Plan = BurstPlan(recording, length, m_Settings.GetFrameInterval());
    if (m_Plan.starts.empty())
    {
      throw Error(Text(recording.name,
                       " has ",
                       frames,
                       " frames, which",
                       frames < length ? "" : " between its pauses",
                       " is less than a `BurstLength` of ",
                       length));
    }
    if (const std::size_t left = frames - length * m_Plan.starts.size(); left > 0)
    {
      findings.Warn(Text("frames at the end or before a pause fill no burst, and are left out: ", left));
    }
    m_Bursts.Open(m_Plan);
    m_Header = HeaderOfFilm(recording, m_Plan);
    m_Header.SetPitch(m_Settings.GetPixelPitch());
    m_Outputs = { Result };
    if (Input(BurstRestorer::NarrowBand))
    {
      m_Outputs.emplace_back(BurstRestorer::NarrowBand);
    }
    DeclareWith(IsFilm() ? std::vector{ History(Text("bursts of ", length)) } : std::vector<std::string>());
    if (IsFilm())
    {
      m_Film.Open(m_Settings, m_Outputs);
      findings.Set("frames/time_s", m_Plan.times);
      findings.Warn(
        !m_Plan.times.empty() ? "" : "the film has no times, since the recording states none; give `FrameInterval`");
    }
  }

  std::string
  History(const std::string & frames) const
  {
    return Text("HISTORY itk-optics " ITK_OPTICS_VERSION ": ", m_Settings.GetRestoration(), " of ", frames, " frames");
  }

  void
  DeclareWith(const std::vector<std::string> & history)
  {
    for (const std::string & output : m_Outputs)
    {
      SeriesHeader header = m_Header;
      if (const auto narrow = output == Result ? std::nullopt : Input(output))
      {
        header.fitsCards = HeaderOfFilm(narrow->header, m_Plan).fitsCards;
      }
      header.fitsCards.insert(header.fitsCards.end(), history.begin(), history.end());
      Declare(output, header);
    }
  }

  void
  ComputeImage()
  {
    const auto [images, found] = m_Bursts.Restore(0);
    findings.Add(found);
    std::vector<std::string> history{ History(Text(found.GetNumbers("used_frames").size())) };
    if (UsesBispectrum())
    {
      history.push_back(
        Text("HISTORY D/r0 = ",
             found.Has("d_over_r0") ? Text(std::setprecision(3), found.GetNumber("d_over_r0")) : "unknown",
             found.Has("ao_modes") ? ", with adaptive optics" : "",
             m_Settings.GetDeconvolve() ? ", deconvolved" : ""));
    }
    DeclareWith(history);
    for (std::size_t channel = 0; channel < images.size(); ++channel)
    {
      Emit(m_Outputs[channel], images[channel]);
    }
  }

  std::vector<const DataObject *>
  RestoreForFilm(std::size_t burst)
  {
    constexpr std::size_t mostWarnings = 20;
    const auto [images, found] = m_Bursts.Restore(burst);
    Record("used_frames", burst, static_cast<double>(found.GetNumbers("used_frames").size()));
    std::for_each(SeeingKeys.begin(), SeeingKeys.end(), [&, &own = found](const char * key) {
      Record(key, burst, own.GetNumber(key));
    });
    for (const std::string & warning : found.GetWarnings())
    {
      m_Warned[m_Warned.size() < mostWarnings || m_Warned.count(warning) > 0 ? warning : "further warnings"].insert(
        burst);
    }
    return images;
  }

  void
  Compute(std::size_t result) override
  {
    if (result == 0)
    {
      m_Warned.clear();
    }
    IsFilm() ? m_Film.Emit(result, [&](std::size_t burst) { return RestoreForFilm(burst); }) : ComputeImage();
  }

  void
  Conclude(OpticsFindings & all) const override
  {
    if (!IsFilm())
    {
      return;
    }
    all.Set("bursts", ResultCount());
    const auto note = [&](const std::string & key) {
      std::vector<double> values = Recorded(key);
      values.resize(ResultCount(), NAN);
      all.Set("frames/" + key, values);
      values.erase(std::remove_if(values.begin(), values.end(), [](double value) { return std::isnan(value); }),
                   values.end());
      if (2 * values.size() > ResultCount() && key != "used_frames")
      {
        all.Set(key, Quantile(values, 0.5));
      }
    };
    note("used_frames");
    std::for_each_n(SeeingKeys.begin(), UsesBispectrum() ? SeeingKeys.size() : 0, note);
    if (UsesBispectrum())
    {
      all.Set("adaptive_optics", all.Has("ao_modes"));
    }
    for (const auto & [warning, bursts] : m_Warned)
    {
      all.Warn(Text(
        "burst ", *bursts.begin(), bursts.size() > 1 ? Text(" and ", bursts.size() - 1, " more") : "", ": ", warning));
    }
    m_Film.Describe(all);
  }

  const SpeckleWorkflow &                      m_Settings;
  SeriesHeader                                 m_Header; ///< of the result, without its history
  BurstPlan                                    m_Plan;
  std::vector<std::string>                     m_Outputs;
  BurstRestorer                                m_Bursts{ *this, m_Settings };
  FilmStage                                    m_Film{ *this };
  std::map<std::string, std::set<std::size_t>> m_Warned; ///< the bursts of each warning
};
} // namespace
} // namespace optics

SpeckleWorkflow::SpeckleWorkflow()
  : TelescopeWorkflowBase("speckle")
{
  this->AddFurtherOutput(optics::BurstRestorer::NarrowBand);
  this->SetEngine(std::make_unique<optics::SpeckleEngine>(*this));
}
} // namespace itk
