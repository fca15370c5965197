// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsSeriesFilter_h
#define itkOpticsSeriesFilter_h

#include "itkImageSource.h"
#include "itkOpticsBackends.h"
#include "itkOpticsFindings.h"
#include "itkOpticsSeries.h"
#include "itkOpticsUnits.h"

#include <complex>
#include <optional>
#include <set>

/** Declares a setting of an OpticsSeriesFilter with its default, Set##name and Get##name. */
#define itkOpticsSettingMacro(name, type, initial)                                                                     \
  void Set##name(type value) /* NOLINT(performance-unnecessary-value-param) */                                         \
  {                                                                                                                    \
    this->SetParameter(m_##name, value);                                                                               \
  }                                                                                                                    \
  type Get##name() const                                                                                               \
  {                                                                                                                    \
    return m_##name;                                                                                                   \
  }                                                                                                                    \
                                                                                                                       \
private:                                                                                                               \
  type m_##name = this->Listed<type>(#name, &m_##name, initial);                                                       \
                                                                                                                       \
public:                                                                                                                \
  ITK_MACROEND_NOOP_STATEMENT

/** Declares a setting that is on or off. */
#define itkOpticsSwitchMacro(name, initial)                                                                            \
  itkBooleanMacro(name);                                                                                               \
  itkOpticsSettingMacro(name, bool, initial)

/** Declares a setting that may be left unset, with Has##name and Unset##name. Get##name then gives zero. */
#define itkOpticsOptionalMacro(name, type)                                                                             \
  void Set##name(type value)                                                                                           \
  {                                                                                                                    \
    this->SetParameter(m_##name, std::make_optional(value));                                                           \
  }                                                                                                                    \
  void Unset##name()                                                                                                   \
  {                                                                                                                    \
    this->SetParameter(m_##name, {});                                                                                  \
  }                                                                                                                    \
  bool Has##name() const                                                                                               \
  {                                                                                                                    \
    return m_##name.has_value();                                                                                       \
  }                                                                                                                    \
  type Get##name() const                                                                                               \
  {                                                                                                                    \
    return m_##name.value_or(decltype(m_##name)::value_type{});                                                        \
  }                                                                                                                    \
                                                                                                                       \
private:                                                                                                               \
  std::optional<type> m_##name = this->Listed(#name, &m_##name, {});                                                   \
                                                                                                                       \
public:                                                                                                                \
  ITK_MACROEND_NOOP_STATEMENT

/** Declares Set##name for a further input, which may be whatever SetInput takes. Null removes it. */
#define itkOpticsSeriesInputMacro(name)                                                                                \
  void Set##name(const DataObject * series)                                                                            \
  {                                                                                                                    \
    this->SetNamedInput(#name, series);                                                                                \
  }                                                                                                                    \
  ITK_MACROEND_NOOP_STATEMENT

namespace itk
{
namespace optics
{
class SeriesEngine;
struct SeriesSink;
} // namespace optics

/** \class OpticsSeriesFilter
 * \brief Base of the workflows, which take a recording to an answer frame by frame.
 *
 * The input is an OpticsImageFile, or an image of two to four axes and any real or complex pixel type. A frame goes to
 * the device once, in that type, stays there from stage to stage, and its result comes back once. The next frame is
 * read, and the last one stored, while one is computed.
 *
 * Outputs have three axes, with the frames, or their volumes, in a row along the third. Only the frames of the
 * requested region are computed. So Update() holds the whole result, while OpticsSeriesWriter, ITK's own streaming and
 * Push() hold a few frames. The metadata have the value_unit, the frame_interval_s, and for a time series the
 * slices_per_frame.
 *
 * Lengths are in millimetres and angles in radians. Messages name a setting in backquotes.
 *
 * \ingroup Optics
 */
class OpticsSeriesFilter : public ImageSource<Image<float, 3>>
{
  struct Setting
  {
    const char *                        name;
    std::function<void(std::ostream &)> print;

    /** Gives it a number, or one element of a list, and returns what undoes that. A negative element is the list. */
    std::function<std::function<void()>(double value, int element)> assign;
  };

  /** First, since each setting enters itself as it is initialised. */
  std::vector<Setting> m_Listed;

public:
  ITK_DISALLOW_COPY_AND_MOVE(OpticsSeriesFilter);

  using Self = OpticsSeriesFilter;
  using Superclass = ImageSource<Image<float, 3>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkOverrideGetNameOfClassMacro(OpticsSeriesFilter);

  using FieldImageType = Image<std::complex<float>, 3>;
  using PictureImageType = Image<unsigned char, 3>;
  using PairType = Vector<double, 2>;
  using ValuesType = std::vector<double>;
  using BackendEnum = OpticsEnums::Backend;

  /** The recording. */
  void
  SetInput(const DataObject * series);

  /** Takes the next frame of a recording, and updates. What is chosen from the first frame holds for those after it,
   * until a setting, another input or the frames' size is changed. */
  void
  Push(const DataObject * frame);

  /** The result, if it is a complex field. GetOutput() has one that is real. */
  FieldImageType *
  GetFieldOutput();

  /** The result, if it is an 8-bit picture. */
  PictureImageType *
  GetPictureOutput();

  /** Whichever of the three outputs has the result. It reads the input's header. */
  DataObject *
  GetResult();

  /** Where to compute. The default is OpticsBackends::GetDefault(). */
  itkOpticsSettingMacro(Backend, BackendEnum, OpticsBackends::GetDefault());

  /** The pixel pitch along x and y. Zero, the default, takes the input's spacing. */
  itkOpticsSettingMacro(PixelPitch, PairType, {});
  void
  SetPixelPitch(double pitch)
  {
    this->SetPixelPitch(MakeVector(pitch, pitch));
  }

  /** What is doubtful about the frames so far. It also goes to ITK's output window, after the last frame. */
  std::vector<std::string>
  GetWarnings() const;

#ifndef ITK_WRAPPING_PARSER
  /** What the command's report has, of the frames so far. */
  OpticsFindings
  GetFindings() const;

  /** Computes one frame of the result, or one slice of a focus stack, and leaves it where it is. It is an
   * OpticsDeviceImage of three axes, valid until the next update. */
  const DataObject *
  UpdateOnDevice(SizeValueType frame);

  /** As Push, but it leaves the result where it is, as UpdateOnDevice does. */
  const DataObject *
  PushOnDevice(const DataObject * frame);

  /** As Push, but for the commands, which have places of their own for the results. */
  void
  PushTo(const DataObject * frame, const optics::SeriesSink & sink);

  /** For the writer and the commands. */
  optics::SeriesEngine &
  GetEngine()
  {
    return *m_Engine;
  }

  /** The engine's name of an output. Throws if the settings do not make it. */
  std::string
  NameOf(const DataObject * output);

  /** For the writer: computes all results, or those before `end`, with this filter's events and exceptions. */
  void
  Stream(const optics::SeriesSink & sink, SizeValueType first = 0, std::optional<SizeValueType> end = {});
#endif

  /** Computes the result, in whichever output it goes to. */
  void
  Update() override;

  void
  UpdateLargestPossibleRegion() override;

  /** Also makes the next run read all inputs afresh. */
  void
  Modified() const override;

  void
  UpdateOutputInformation() override;

  void
  PropagateRequestedRegion(DataObject * output) override;

  void
  UpdateOutputData(DataObject * output) override;

  using Superclass::MakeOutput;
  DataObject::Pointer
  MakeOutput(const DataObjectIdentifierType & name) override;

protected:
  /** `command` is the one that does the same, by which results say what has made them. */
  explicit OpticsSeriesFilter(std::string command);
  ~OpticsSeriesFilter() override;

  /** For a workflow's constructor. */
  void
  SetEngine(std::unique_ptr<optics::SeriesEngine> engine);

  /** For that too. The output is complex if its name ends in Field, and else real. */
  void
  AddFurtherOutput(const std::string & name);

  OutputImageType *
  GetFurtherOutput(const std::string & name)
  {
    return static_cast<OutputImageType *>(this->ProcessObject::GetOutput(name));
  }

  /** Unlike Modified(), it keeps what was derived from the other inputs. */
  void
  SetNamedInput(const std::string & name, const DataObject * series);

  /** For a further input that has the next frame, and so does not end a run of pushes. */
  void
  SetFrameInput(const std::string & name, const DataObject * series);

  /** Keeps it too. */
  template <typename T>
  void
  SetParameter(T & parameter, const std::common_type_t<T> & value)
  {
    if (parameter != value)
    {
      parameter = value;
      Superclass::Modified();
    }
  }

  /** Lists a setting for PrintSelf and for sweeps, and returns its default. */
  template <typename T>
  T
  Listed(const char * name, T * setting, const T & initial)
  {
#ifndef ITK_WRAPPING_PARSER
    m_Listed.push_back({ name,
                         [setting](std::ostream & os) { PrintValue(os, *setting); },
                         [setting](double value, int element) {
                           const T before = *setting;
                           Assign(*setting, value, element);
                           return [setting, before] { *setting = before; };
                         } });
#endif
    return initial;
  }

  void
  GenerateOutputInformation() override;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;

private:
  friend class optics::SeriesEngine;
  using Superclass::SetInput;

#ifndef ITK_WRAPPING_PARSER
  template <typename T>
  static void
  PrintValue(std::ostream & os, const T & value)
  {
    os << value;
  }

  template <typename T>
  static void
  PrintValue(std::ostream & os, const std::optional<T> & value)
  {
    value ? PrintValue(os, *value) : PrintValue(os, "(unset)");
  }

  static void
  PrintValue(std::ostream & os, const ValuesType & values);

  template <typename T>
  static void
  Assign([[maybe_unused]] T & setting, [[maybe_unused]] double value, int /*element*/)
  {
    if constexpr (std::is_arithmetic_v<T>)
    {
      setting = static_cast<T>(value);
    }
    else if constexpr (std::is_same_v<T, PairType>)
    {
      setting.Fill(value);
    }
  }

  template <typename T>
  static void
  Assign(std::optional<T> & setting, double value, int element)
  {
    Assign(setting.emplace(), value, element);
  }

  static void
  Assign(ValuesType & setting, double value, int element);
#endif

  void
  PushAnd(const DataObject * frame, const std::function<void()> & update);

  /** By the engine's names, those of the outputs that the settings make. */
  std::map<std::string, ImageBase<3> *>
  GetImages();

  void
  DescribeOutputs();

  std::unique_ptr<optics::SeriesEngine> m_Engine;
  std::string                           m_Command;
  std::set<std::string>                 m_IssuedWarnings;
  mutable std::uint64_t                 m_Epoch{}; ///< counts the calls of Modified()
  bool                                  m_KeepsInputs{};
  SizeValueType                         m_Pushes{};
  ModifiedTimeType                      m_PushTime{};
};
} // namespace itk

#endif
