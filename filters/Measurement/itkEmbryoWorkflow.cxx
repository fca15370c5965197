// SPDX-License-Identifier: Apache-2.0
#include "itkEmbryoWorkflow.h"

#include "Core/detail/Quantile.h"
#include "Measurement/detail/Embryo/EmbryoCount.h"
#include "Measurement/detail/Embryo/Silhouette.h"
#include "Measurement/detail/MeasurementEngine.h"
#include "Measurement/detail/PathInput.h"
#include "Workflow/detail/BadFrames.h"
#include "Workflow/detail/FrameLoader.h"

namespace itk
{
namespace optics
{
namespace
{
class EmbryoEngine final : public MeasurementEngine
{
public:
  explicit EmbryoEngine(EmbryoWorkflow & workflow)
    : MeasurementEngine(workflow)
    , m_Settings(workflow)
  {}

private:
  static constexpr float  Nanometres = 1000; ///< to a micrometre
  static constexpr double Degrees = 180 / Pi;
  static constexpr double Sure = 0.9;

  struct Frame
  {
    embryo::EmbryoCount      count;
    double                   confidence{};
    std::vector<std::string> warnings;
  };

  bool
  UsesDevice() const override
  {
    return false;
  }

  void
  Prepare() override
  {
    m_Input = PathInput(MainInput(), m_Settings);
    SeriesHeader header = m_Input.Header();
    m_Dic.Open(Input("DIC"), header, 1);
    SetFrameCount(header.size[2]);
    header.time.volumes = header.size[2];
    Declare(Result, header.OfResult(PixelType::Float32, "nm"));
    Declare("Residual", header.OfResult(PixelType::Float32, "nm"));
    m_Model = ImageOnGrid<RealImage>(header, 1);
    m_Residual = ImageOnGrid<RealImage>(header, 1);
    m_Shown.reset();
    if (!Continues())
    {
      m_Frames.clear();
      m_Bad = {};
    }
    m_Earlier = m_Frames.size() + m_Bad.Count();
  }

  std::optional<PathMap>
  DicOf(std::size_t number)
  {
    const RealImage * image = m_Dic.Get(number);
    if (!image)
    {
      return std::nullopt;
    }
    PathMap dic = m_Path;
    std::transform(image->GetBufferPointer(),
                   image->GetBufferPointer() + dic.values.size(),
                   dic.values.begin(),
                   [](float value) { return std::isfinite(value) ? value : NAN; });
    return dic;
  }

  static void
  Judge(Frame & frame, bool hasBackground, bool hasDic)
  {
    const auto & diagnosis = frame.count.diagnosis;
    frame.confidence = diagnosis ? diagnosis->Confidence() : 1;
    frame.warnings = diagnosis ? diagnosis->Objections() : std::vector<std::string>();
    if (!hasBackground)
    {
      frame.confidence = std::min(frame.confidence, 0.5);
      frame.warnings.emplace_back("there is too little flat background to tell the zero of the path");
    }
    if (frame.warnings.empty() && frame.confidence < Sure)
    {
      frame.warnings.emplace_back("the count is not sure; compare the outlines with the image");
    }
    if (frame.count.Cells() == 0)
    {
      frame.warnings.emplace_back("no cell was found");
    }
    if (diagnosis && hasDic && std::isnan(frame.count.dicAngle))
    {
      frame.warnings.emplace_back("`DIC` does not show the outlines of the path, and is not used");
    }
  }

  void
  Compute(std::size_t number) override
  {
    const std::size_t time = m_Earlier + number;
    float *           model = m_Model->GetBufferPointer();
    float *           residual = m_Residual->GetBufferPointer();
    Emit(Result, m_Model);
    Emit("Residual", m_Residual);
    m_Shown.reset();
    Timed("read", [&] { m_Input.Read(number, m_Path); });
    bool hasBackground = false;
    try
    {
      hasBackground = embryo::LevelRoundEmbryo(m_Path);
    }
    catch (const BadFrame & bad)
    {
      m_Bad.Add(time, bad.what());
      if (m_Frames.empty() && (m_Bad.Count() >= ResultCount() || m_Bad.AreHopeless(time)))
      {
        throw Error(Text(m_Input.Header().name, " cannot be measured: ", bad.what()));
      }
      std::fill_n(model, m_Path.values.size(), NAN);
      std::fill_n(residual, m_Path.values.size(), NAN);
      return;
    }
    data.progress((static_cast<double>(number) + 0.1) / static_cast<double>(ResultCount()));
    const auto         dic = DicOf(number);
    std::vector<float> path;
    Frame              frame;
    Timed("compute", [&] { frame.count = embryo::CountCells(m_Path, dic ? &*dic : nullptr, path); });
    Judge(frame, hasBackground, dic.has_value());
    m_Frames[time] = std::move(frame);
    m_Shown = time;
    for (std::size_t i = 0; i < path.size(); ++i)
    {
      model[i] = Nanometres * path[i];
      residual[i] = Nanometres * (m_Path.values[i] - path[i]);
    }
  }

  void
  Conclude(OpticsFindings & all) const override
  {
    m_Bad.Describe(all);
    if (m_Frames.empty())
    {
      return;
    }
    const std::size_t total = m_Earlier + ResultCount();
    const auto &      last = m_Frames.rbegin()->second;
    const auto        report = [&](const std::string & key, const auto & valueOf) {
      std::vector<double> values(total, NAN);
      for (const auto & [time, frame] : m_Frames)
      {
        values[time] = valueOf(frame);
      }
      all.Set(key, valueOf(last));
      all.Set("frames/" + key, values);
    };
    report("cell_count", [](const Frame & frame) { return frame.count.Cells(); });
    report("polar_bodies",
           [](const Frame & frame) { return static_cast<int>(frame.count.bodies.size()) - frame.count.Cells(); });
    report("confidence", [](const Frame & frame) { return frame.confidence; });
    report("residual_nm", [](const Frame & frame) { return Nanometres * frame.count.residual; });
    if (const auto & model = last.count.model; model.surfaces == 2 && model.bodies[1].step < 0)
    {
      all.Set("shell_diameter_um", 2 * model.bodies[0].radius);
      all.Set("shell_thickness_um", model.bodies[0].radius - model.bodies[1].radius);
    }
    if (!std::isnan(last.count.dicAngle))
    {
      all.Set("dic_shear_deg", Degrees * last.count.dicAngle);
    }
    WarnOfFrames(total, all);
  }

  void
  WarnOfFrames(std::size_t total, OpticsFindings & all) const
  {
    std::map<std::string, std::vector<std::size_t>> framesOf;
    for (const auto & [time, frame] : m_Frames)
    {
      for (const std::string & warning : frame.warnings)
      {
        framesOf[warning].push_back(time);
      }
    }
    for (const auto & [warning, times] : framesOf)
    {
      const std::string others = times.size() > 1 ? Text(" and ", times.size() - 1, " more") : "";
      all.Warn(total > 1 ? Text("frame ", times[0], others, ": ", warning) : warning);
    }
  }

  OpticsTable
  Table() const override
  {
    OpticsTable table({ "frame",
                        "cell",
                        "is_polar_body",
                        "x_um",
                        "y_um",
                        "semi_major_um",
                        "semi_minor_um",
                        "angle_deg",
                        "peak_path_nm",
                        "optical_volume_um3",
                        "volume_um3" });
    for (const auto & [time, frame] : m_Frames)
    {
      double number = 0;
      for (const auto & [shape, opticalVolume, volume, isPolarBody] : frame.count.bodies)
      {
        table.AddRow({ static_cast<double>(time),
                       ++number,
                       isPolarBody ? 1.0 : 0.0,
                       shape.x,
                       shape.y,
                       shape.SemiAxes()[0],
                       shape.SemiAxes()[1],
                       Degrees * shape.Angle(),
                       2 * Nanometres * shape.Height(),
                       opticalVolume,
                       volume });
      }
    }
    return table;
  }

  /** In short strokes, since pixels need not be square. */
  void
  Draw(const embryo::Ellipsoid & shape, Sketch::Colour colour, Sketch & sketch) const
  {
    constexpr int strokes = 72;
    const auto    placeOf = [&](int stroke) {
      const double turn = 2 * Pi * stroke / strokes;
      const auto   offset = std::polar(1.0, shape.Angle()) * std::complex<double>(shape.SemiAxes()[0] * std::cos(turn),
                                                                                  shape.SemiAxes()[1] * std::sin(turn));
      return Sketch::Place{ (shape.x + offset.real()) / m_Path.pitch[0], (shape.y + offset.imag()) / m_Path.pitch[1] };
    };
    for (int stroke = 0; stroke < strokes; ++stroke)
    {
      sketch.Line(placeOf(stroke), placeOf(stroke + 1), colour);
    }
  }

  Sketch
  Overview() const override
  {
    if (!m_Shown)
    {
      return {};
    }
    const embryo::EmbryoCount & count = m_Frames.at(*m_Shown).count;
    const float                 peak = std::max(Quantile(m_Path.values, 0.9995), 1e-3f);
    Sketch                      sketch(m_Path.values.data(), m_Path.width, m_Path.height, { 0, 1.2f * peak });
    for (int surface = 0; surface < count.model.surfaces; ++surface)
    {
      Draw(count.model.bodies[surface], { 150, 150, 150 }, sketch);
    }
    int number = 0;
    for (const embryo::CellMeasures & body : count.bodies)
    {
      ++number;
      const Sketch::Colour colour = body.isPolarBody ? Sketch::White : Sketch::ColourOf(number);
      Draw(body.shape, colour, sketch);
      sketch.Write({ body.shape.x / m_Path.pitch[0], body.shape.y / m_Path.pitch[1] }, Text(number), colour);
    }
    const float range = Nanometres * peak / 4;
    sketch.Append(
      { m_Residual->GetBufferPointer(), m_Path.width, m_Path.height, { -range, range }, Sketch::Shades::BlueToRed });
    return sketch;
  }

  const EmbryoWorkflow &       m_Settings;
  PathInput                    m_Input;
  Companion<RealImage>         m_Dic;
  PathMap                      m_Path;
  RealImage::Pointer           m_Model;
  RealImage::Pointer           m_Residual;
  std::optional<std::size_t>   m_Shown;     ///< the frame that those three are of
  std::size_t                  m_Earlier{}; ///< the frames that were pushed before this input
  std::map<std::size_t, Frame> m_Frames;
  BadFrames                    m_Bad;
};
} // namespace
} // namespace optics

EmbryoWorkflow::EmbryoWorkflow()
  : PathWorkflowBase("embryo")
{
  this->AddFurtherOutput("Residual");
  this->SetEngine(std::make_unique<optics::EmbryoEngine>(*this));
}
} // namespace itk
