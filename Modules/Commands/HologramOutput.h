// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsHologramOutput_h
#define itkOpticsHologramOutput_h

#include "Commands/PhaseChain.h"
#include "itkWavefrontFlatteningImageFilter.h"

namespace itk::optics::cli
{
/** The rows of `hologram`'s table that HologramOutput reads. */
Parameters
HologramOutputParameters();

Parameter
FlattenParameter();

/** The order of the phase to take off: that of --flatten or, by default, the curvature of an off-axis microscope
 * without a reference hologram. */
std::optional<unsigned int>
FlatteningOrder(const Arguments & arguments, bool isOffAxisFrame, bool isDirect);

/** Collects reconstructed planes as the quantity that --output names, and writes them to OUT. */
class HologramOutput
{
public:
  /** What the planes make together. */
  struct Shape
  {
    SizeValueType  slices{ 1 };
    unsigned int   dimension{ 2 };
    io::FileLayout layout;
    double         firstDepth{ NAN }; ///< with `depthStep`, the third axis of a focus stack
    double         depthStep{};
  };

  /** Throws a UsageError for options that do not go together. */
  static void
  CheckOptions(const Arguments & arguments);

  /** Whether OUT is a picture with gamma and thresholds. */
  static bool
  IsView(const Arguments & arguments);

  HologramOutput(Invocation & invocation, Shape shape, std::optional<unsigned int> flatteningOrder);

  const io::FileLayout &
  Layout() const
  {
    return m_Shape.layout;
  }

  /** Takes the next plane. The first gives the result its grid. */
  void
  Add(io::ComplexImage & field);

  void
  Finish();

  /** Sets the gamma and the thresholds of a display filter, runs it through update(), and writes its picture. */
  template <typename TFilter>
  void
  WriteView(TFilter & view, const std::function<void()> & update)
  {
    const Arguments & arguments = m_Invocation.GetArguments();
    view.SetGamma(arguments.NumberOr("gamma", arguments.Word("output") == "intensity" ? 1 : 0.5));
    if (arguments.Has("thresholds"))
    {
      view.SetLowerThreshold(arguments.Numbers("thresholds")[0]);
      view.SetUpperThreshold(arguments.Numbers("thresholds")[1]);
    }
    update();
    m_Invocation.GetReport().Set("thresholds",
                                 std::vector{ view.GetAppliedLowerThreshold(), view.GetAppliedUpperThreshold() });
    m_Invocation.Write("OUT", *view.GetOutput(), m_Shape.dimension);
  }

private:
  /** Lays out the result on the grid of `first`. */
  void
  Start(const io::ComplexImage & first);

  Invocation &                                              m_Invocation;
  Shape                                                     m_Shape;
  WavefrontFlatteningImageFilter<io::ComplexImage>::Pointer m_Flattener;
  SizeValueType                                             m_Added{};
  io::LoadedImage                                           m_Result;
  std::optional<PhaseMasks>                                 m_Masks;
  std::optional<PhaseChain<io::ComplexImage>>               m_Chain;
};
} // namespace itk::optics::cli

#endif
