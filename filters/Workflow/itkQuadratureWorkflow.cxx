// SPDX-License-Identifier: Apache-2.0
#include "itkQuadratureWorkflow.h"

#include "Workflow/detail/CameraMatrices.h"
#include "Workflow/detail/UnwrappingStages.h"
#include "itkOpticalQuadratureImageFilter.h"
#include "itkReferenceBackgroundRemovalImageFilter.h"

#include <numeric>

namespace itk
{
namespace optics
{
namespace
{
using QuadratureFilter = OpticalQuadratureImageFilter<RealImage>;

/** The brightest finite value of the pixels that it has been shown, and how many are at or above a level. */
struct Exposure
{
  float       brightest{};
  std::size_t clipped{};

  /** Without a level, it counts the brightest. */
  void
  Add(const Plane & pixels, std::optional<float> level = {})
  {
    VisitPixelType(pixels.type, [&](auto type) {
      const auto * first = pixels.Row<decltype(type)>(0);
      const auto * last = first + std::ptrdiff_t{ pixels.width } * pixels.height;
      const auto   valueOf = [](const auto & pixel) {
        return std::isfinite(ToComplex(pixel).re) ? ToComplex(pixel).re : 0;
      };
      const float most = std::accumulate(
        first, last, brightest, [&](float sofar, const auto & pixel) { return std::max(sofar, valueOf(pixel)); });
      clipped = most > brightest && !level ? 0 : clipped;
      brightest = most;
      clipped += std::count_if(
        first, last, [&, least = level.value_or(most)](const auto & pixel) { return valueOf(pixel) >= least; });
    });
  }

  /** The brightest value if it is the last of a camera's bits, in the low or the high ones; or else infinity. */
  float
  Saturation() const
  {
    const std::array depths{ 8, 10, 12, 14, 16 };
    const auto       isTop = [&](int bits) {
      const int last = (1 << bits) - 1;
      return brightest == static_cast<float>(last) || brightest == static_cast<float>(last << (16 - bits));
    };
    return std::any_of(depths.begin(), depths.end(), isTop) ? brightest : INFINITY;
  }
};

/** The four inputs of one kind of calibration. */
class CalibrationFrames
{
public:
  void
  Open(const SeriesEngine & engine, const std::string & kind, const SeriesHeader & like)
  {
    inputs = CameraInputs(engine, kind, like);
  }

  /** The brightest value, and the mean. */
  std::pair<float, double>
  Brightness()
  {
    return m_Brightness.Get(StampOf(inputs), [&] {
      Exposure exposure;
      double   sum = 0;
      double   count = 0;
      for (const SeriesInput & input : inputs)
      {
        for (std::size_t slice = 0; slice < input.header.size[2]; ++slice)
        {
          const auto frame = Companion<RealImage>::ReadPlain(input, slice, 1);
          exposure.Add(PixelsOf(*frame).plane);
          sum = std::accumulate(frame->GetBufferPointer(), frame->GetBufferPointer() + input.header.Area(), sum);
        }
        count += static_cast<double>(input.header.Pixels());
      }
      return std::pair{ exposure.brightest, sum / count };
    });
  }

  /** Each camera's mean frame, or nulls. */
  const PerCamera<RealImage::Pointer> &
  Means(float saturation)
  {
    return m_Means.Get(Text(StampOf(inputs), ' ', saturation), [&] {
      PerCamera<RealImage::Pointer> means;
      std::transform(inputs.begin(), inputs.end(), means.begin(), [&](const SeriesInput & input) {
        return input.Mean(1, saturation);
      });
      return means;
    });
  }

  std::vector<SeriesInput> inputs;

private:
  Cached<std::pair<float, double>>      m_Brightness;
  Cached<PerCamera<RealImage::Pointer>> m_Means;
};

class QuadratureEngine final : public SeriesEngine
{
public:
  explicit QuadratureEngine(QuadratureWorkflow & workflow)
    : SeriesEngine(workflow)
    , m_Settings(workflow)
  {}

private:
  std::optional<float>
  GivenSaturation() const
  {
    return m_Settings.HasSaturationLevel() ? std::optional(static_cast<float>(m_Settings.GetSaturationLevel()))
                                           : std::nullopt;
  }

  void
  ResolveSaturation()
  {
    if (m_Reference.inputs.empty())
    {
      findings.Warn("without `ReferenceImage` the four cameras are taken to be equally lit");
    }
    else if (m_Reference.Brightness().second <= m_Dark.Brightness().second)
    {
      throw Error("the `ReferenceImage` frames are no brighter than the `DarkImage` ones; are they swapped?");
    }
    m_Exposure = { std::max(
      { m_Signal.Brightness().first, m_Reference.Brightness().first, m_Dark.Brightness().first }) };
    Exposure withFirst = m_Exposure;
    for (FrameLoader & loader : m_Loaders)
    {
      InFrame(0, [&] { loader.Load(0); });
      withFirst.Add(loader.Stored());
    }
    m_Saturation = Continues() && m_Saturation > 0 ? m_Saturation : GivenSaturation().value_or(withFirst.Saturation());
    findings.Set("saturation", m_Saturation);
  }

  void
  CheckSettings() const override
  {
    RequireQuantity(m_Settings.GetQuantity(),
                    { Quantity::UnwrappedPhase,
                      Quantity::OpticalPath,
                      Quantity::Thickness,
                      Quantity::WrappedPhase,
                      Quantity::Amplitude,
                      Quantity::Intensity,
                      Quantity::Field });
    m_Unwrapping.CheckSettings();
  }

  double
  CoreSeconds() override
  {
    return (IsUnwrapped(m_Settings.GetQuantity()) ? 300 : 60) * NanosecondEach();
  }

  void
  Prepare() override
  {
    const Quantity quantity = m_Settings.GetQuantity();
    SeriesHeader   header = MainInput().header;
    const auto     mixed = CameraInputs(*this, "MixedImage", header);
    SetFrameCount(header.size[2]);
    m_IsCounted.assign(header.size[2], false);
    std::set<std::string> names;
    for (int camera = 0; camera < CameraCount; ++camera)
    {
      m_Loaders[camera].Open(mixed[camera], header, 1);
      if (!names.insert(mixed[camera].header.name).second)
      {
        throw UsageError("`MixedImage` names the same file for two cameras");
      }
    }
    m_Signal.Open(*this, "SignalImage", header);
    m_Reference.Open(*this, "ReferenceImage", header);
    m_Dark.Open(*this, "DarkImage", header);
    std::for_each(m_Dark.inputs.begin(), m_Dark.inputs.end(), [&](const SeriesInput & dark) {
      RequireSameDepth(dark.header, header);
    });
    m_Empty.Open(*this, "BackgroundImage", header);
    m_Background.Open(Input("Background"), header, 1, ReadAsField);
    if (!m_Empty.inputs.empty() && Input("Background"))
    {
      throw UsageError("give either `BackgroundImage` or `Background`");
    }
    ResolveSaturation();
    m_Matrices = m_Alignment.Resolve(*this, m_Settings, mixed);

    header.SetPitch(m_Settings.GetPixelPitch());
    if (header.time.isOfFiles || (header.time.volumes == 1 && !header.time.isStated && header.size[2] > 1))
    {
      header.time = { false, header.size[2] };
    }
    IsUnwrapped(quantity) ? m_Unwrapping.Prepare(header, 1)
                          : Declare(Result, QuantityStage::HeaderOf(header, quantity));
  }

  /** The field of four mixed frames, which mixedOf(camera) gives. */
  template <typename TMixed>
  const DeviceField *
  FieldOf(const std::string & role, const TMixed & mixedOf)
  {
    auto & filter = Stage<QuadratureFilter>(role);
    filter.SetSaturationLevel(m_Saturation);
    filter.SetCubicInterpolation(m_Settings.GetCubicInterpolation());
    for (int camera = 0; camera < CameraCount; ++camera)
    {
      filter.SetMatrix(camera, m_Matrices[camera]);
      filter.SetMixedImage(camera, mixedOf(camera));
      filter.SetSignalImage(camera, m_Signal.Means(m_Saturation)[camera]);
      filter.SetReferenceImage(camera, m_Reference.Means(m_Saturation)[camera]);
      filter.SetDarkImage(camera, m_Dark.Means(m_Saturation)[camera]);
    }
    return Run(filter);
  }

  void
  Compute(std::size_t frame) override
  {
    const DeviceField * field = FieldOf("frames", [&](int camera) {
      m_Loaders[camera].Load(frame);
      return m_Loaders[camera].real.GetPointer();
    });
    for (int camera = 0; camera < CameraCount && !m_IsCounted[frame]; ++camera)
    {
      m_Exposure.Add(m_Loaders[camera].Stored(), GivenSaturation());
    }
    m_IsCounted[frame] = true;
    if (const ComplexImage * given = m_Background.Get(frame); given || !m_Empty.inputs.empty())
    {
      auto & removal = Stage<ReferenceBackgroundRemovalImageFilter<ComplexImage>>();
      removal.SetInput(field);
      given ? removal.SetBackgroundImage(given) : removal.SetBackgroundImage(FieldOf("background", [&](int camera) {
        return m_Empty.Means(INFINITY)[camera].GetPointer();
      }));
      field = Run(removal);
    }
    const Quantity quantity = m_Settings.GetQuantity();
    if (IsUnwrapped(quantity))
    {
      m_Unwrapping.Begin(frame);
      m_Unwrapping.Compute(*field, frame);
      return;
    }
    const float fill = m_Settings.GetFillValue();
    quantity == Quantity::Field ? Emit(Result, m_Quantity.Fill(*field, fill))
                                : Emit(Result, m_Quantity.Take(*field, quantity, fill));
    Record("masked_pixels", frame, m_Quantity.CountMasked());
  }

  void
  Conclude(OpticsFindings & all) const override
  {
    if (const float level = GivenSaturation().value_or(m_Exposure.Saturation());
        std::isfinite(level) && m_Exposure.clipped > Outputs().at(Result).Pixels() / 1000)
    {
      all.Warn(Text(
        m_Exposure.clipped, " pixels of the mixed frames are saturated at ", level, ", which distorts their phase"));
    }
    IsUnwrapped(m_Settings.GetQuantity()) ? m_Unwrapping.Conclude(all) : ConcludeMasked(*this, all);
  }

  const QuadratureWorkflow & m_Settings;
  PerCamera<FrameLoader>   m_Loaders{ FrameLoader(*this), FrameLoader(*this), FrameLoader(*this), FrameLoader(*this) };
  CalibrationFrames        m_Signal;
  CalibrationFrames        m_Reference;
  CalibrationFrames        m_Dark;
  CalibrationFrames        m_Empty; ///< the mixed frames without the sample
  Companion<ComplexImage>  m_Background;
  float                    m_Saturation{};
  Exposure                 m_Exposure;
  std::vector<bool>        m_IsCounted; ///< each frame, in that
  CameraMatrices           m_Alignment;
  CameraMatrices::Matrices m_Matrices;
  UnwrappingStages         m_Unwrapping{ *this, m_Settings };
  QuantityStage            m_Quantity{ *this };
};
} // namespace
} // namespace optics

QuadratureWorkflow::QuadratureWorkflow()
  : PhaseWorkflowBase("quadrature")
{
  this->SetEngine(std::make_unique<optics::QuadratureEngine>(*this));
}

unsigned int
QuadratureWorkflow::CheckCamera(unsigned int camera) const
{
  if (camera >= optics::CameraCount)
  {
    itkExceptionMacro("There is no camera " << camera << "; the cameras are 0 to 3.");
  }
  return camera;
}

void
QuadratureWorkflow::SetMixedImage(unsigned int camera, const DataObject * frames)
{
  camera == 0 ? this->SetInput(frames)
              : this->SetFrameInput(optics::Text("MixedImage", this->CheckCamera(camera)), frames);
}

void
QuadratureWorkflow::SetSignalImage(unsigned int camera, const DataObject * frames)
{
  this->SetNamedInput(optics::Text("SignalImage", this->CheckCamera(camera)), frames);
}

void
QuadratureWorkflow::SetReferenceImage(unsigned int camera, const DataObject * frames)
{
  this->SetNamedInput(optics::Text("ReferenceImage", this->CheckCamera(camera)), frames);
}

void
QuadratureWorkflow::SetDarkImage(unsigned int camera, const DataObject * frames)
{
  this->SetNamedInput(optics::Text("DarkImage", this->CheckCamera(camera)), frames);
}

void
QuadratureWorkflow::SetBackgroundImage(unsigned int camera, const DataObject * frames)
{
  this->SetNamedInput(optics::Text("BackgroundImage", this->CheckCamera(camera)), frames);
}

void
QuadratureWorkflow::SetTargetImage(unsigned int camera, const DataObject * frames)
{
  this->SetNamedInput(optics::Text("TargetImage", this->CheckCamera(camera)), frames);
}

void
QuadratureWorkflow::SetMatrix(unsigned int camera, const CameraAlignment::MatrixType & matrix)
{
  this->SetAlignment(camera, CameraAlignment(matrix));
}

void
QuadratureWorkflow::SetTransform(unsigned int camera, const CameraAlignment::TransformType * transform)
{
  this->SetAlignment(camera, transform ? std::optional(CameraAlignment(*transform)) : std::nullopt);
}

void
QuadratureWorkflow::SetAlignment(unsigned int camera, const std::optional<CameraAlignment> & alignment)
{
  this->SetParameter(m_Alignments[this->CheckCamera(camera)], alignment);
}
} // namespace itk
