// SPDX-License-Identifier: Apache-2.0
#include "Options/BurstRows.h"
#include "Options/CorrectionRows.h"
#include "itkDestretchWorkflow.h"
#include "itkSpeckleWorkflow.h"

namespace itk::optics::cli
{
namespace
{
using Speckle = SpeckleWorkflow;

template <typename TWorkflow>
Parameters
FilmParameters(WorkflowEnums::Steadying last)
{
  return {
    Parameter("steady", Kind::Choice, "Rigid only shifts and turns the frames of the film.")
      .OneOf(NamesOf(last))
      .Default("destretch")
      .Sets(ITK_OPTICS_SETTING(TWorkflow, Steadying)),
    Parameter("patch", Kind::Integer, "The side in pixels of the patches that are matched; about two granules.")
      .Within(16, 1024)
      .Default("64")
      .Sets(ITK_OPTICS_SETTING(TWorkflow, PatchSize))
      .UsedIf(With("steady", { "destretch", "rigid" })),
    Parameter("trend", Kind::Integer, "A stretch that is steady over so many frames of the film is a flow, and stays.")
      .Within(3, 1001)
      .Default("21")
      .Sets(ITK_OPTICS_SETTING(TWorkflow, TrendLength))
      .UsedIf(With("steady", { "destretch" })),
    Parameter("fill", Kind::Number, "What a pixel of the film gets that its frame does not cover.")
      .OrNan()
      .Default("nan")
      .Sets(ITK_OPTICS_SETTING(TWorkflow, FillValue)),
  };
}

Parameters
NarrowBandParameters()
{
  return {
    SeriesParameter("narrow-band",
                    "A recording of the same size that was exposed together with BURST, and may be far fainter.")
      .Sets(ITK_OPTICS_INPUT(Speckle, NarrowBand))
      .Needs(With("narrow-band-out")),
    Parameter("narrow-band-out", Kind::OutputFile, "Gets its image, or its film.")
      .Writes("NarrowBand")
      .Needs(With("narrow-band")),
    SeriesParameter("narrow-band-dark", "Its dark frames.")
      .Sets(ITK_OPTICS_INPUT(Speckle, NarrowBandDark))
      .Needs(With("narrow-band")),
    SeriesParameter("narrow-band-flat", "Its flat frames, or its gain table.")
      .Sets(ITK_OPTICS_INPUT(Speckle, NarrowBandFlat))
      .Needs(With("narrow-band")),
  };
}
} // namespace

Parameters
TelescopeParameters()
{
  using Base = TelescopeWorkflowBase;
  return ApertureParameters<Base>() + Parameters{
    Parameter("r0", Kind::Length, "The Fried parameter at that wavelength.")
      .In("mm")
      .Within(2, 1e6)
      .Sets(ITK_OPTICS_SETTING(Base, FriedParameter)),
    Parameter("d-over-r0", Kind::Number, "The diameter over the Fried parameter, in place of --r0.")
      .Within(0.01, 128)
      .Sets(ITK_OPTICS_SETTING(Base, SeeingRatio)),
  };
}

Table
SpeckleTable()
{
  const Condition isBispectrum = With("method", { "bispectrum" });
  Parameters      telescope = TelescopeParameters();
  std::for_each(telescope.begin(), telescope.end(), [&](Parameter & parameter) { parameter.UsedIf(isBispectrum); });
  Parameters correction =
    CorrectionParameters<Speckle>("fitted; 0 says that there is none.", "fitted.", "the centre of contrast.");
  std::for_each(correction.begin(), correction.end(), [&](Parameter & parameter) { parameter.UsedIf(isBispectrum); });
  Parameters film = FilmParameters<Speckle>(WorkflowEnums::Steadying::Off);
  film.push_back(
    FrameIntervalParameter("Default: the recording's own times.").Sets(ITK_OPTICS_SETTING(Speckle, FrameInterval)));
  std::for_each(film.begin(), film.end(), [](Parameter & parameter) { parameter.UsedIf(With("burst-length")); });
  film.insert(film.begin(),
              Parameter("burst-length",
                        Kind::Integer,
                        "Cuts a long recording into bursts of so many frames, and makes a film of them.")
                .Within(2, 500000)
                .Sets(ITK_OPTICS_SETTING(Speckle, BurstLength)));
  const Parameters files{
    BurstParameter(), OutputParameter("A .png gets a picture; .fits, .nrrd, .mha, .nii and .tif get the numbers.")
  };
  const Parameters calibration = BurstCalibrationParameters<Speckle>(
    "A burst of a single star in the same seeing. Without this or r0, r0 is fitted for each tile.");
  const Parameters others{
    Parameter("method", Kind::Choice, "Shift-and-add needs no optics.")
      .OneOf(NamesOf(WorkflowEnums::Restoration::ShiftAndAdd))
      .Default("bispectrum")
      .Sets(ITK_OPTICS_SETTING(Speckle, Restoration)),
    Parameter("tile", Kind::Integer, "The side of a tile in pixels; even.")
      .Within(16, 2048)
      .Default("256")
      .Sets(ITK_OPTICS_SETTING(Speckle, TileSize)),
    Parameter("overlap", Kind::Number, "The least overlap of tiles.")
      .Within(0.25, 0.9)
      .Default("0.65")
      .Sets(ITK_OPTICS_SETTING(Speckle, TileOverlap)),
    Parameter("select", Kind::Number, "The share of the frames to use, the sharpest first.")
      .Within(1e-4, 1)
      .Default("1")
      .Sets(ITK_OPTICS_SETTING(Speckle, SelectedFraction)),
    Parameter("align", Kind::Choice, "Each tile after the whole frames, just those, or nothing.")
      .OneOf(NamesOf(WorkflowEnums::Alignment::Off))
      .Default("tiles")
      .Sets(ITK_OPTICS_SETTING(Speckle, Alignment)),
    Parameter("keep-spikes", Kind::Switch, "Takes no pixel for a hot one, as single photons need.")
      .Negated()
      .Sets(ITK_OPTICS_SETTING(Speckle, RemoveSpikes)),
    Parameter("shift-limit", Kind::Integer, "The bispectrum's greatest shift.")
      .Within(1, 15)
      .Default("5")
      .Sets(ITK_OPTICS_SETTING(Speckle, ShiftLimit))
      .UsedIf(isBispectrum),
    Parameter("refine", Kind::Integer, "Least-squares sweeps over the phases; 0 keeps the recursion's.")
      .Within(0, 10000)
      .Default("12")
      .Sets(ITK_OPTICS_SETTING(Speckle, NumberOfRefinements))
      .UsedIf(isBispectrum),
    Parameter("noise-filter", Kind::Number, "The noise filter's strength; 0 is none.")
      .Within(0, 1e6)
      .Default("1")
      .Sets(ITK_OPTICS_SETTING(Speckle, NoiseFilterStrength))
      .UsedIf(isBispectrum),
    Parameter("deconvolve", Kind::Switch, "Also divides by the telescope's own transfer function.")
      .Sets(ITK_OPTICS_SETTING(Speckle, Deconvolve)),
    Parameter("memory-limit", Kind::Bytes, "Caps the work area. Default: 256MB, or 2GB on a GPU.")
      .In("MB")
      .Within(1, 1e6)
      .Sets(ITK_OPTICS_SETTING(Speckle, MemoryLimit)),
  };
  return { "speckle",
           "Restores a burst of short exposures to the image of a perfect telescope.",
           files + telescope + correction + calibration + others + film + NarrowBandParameters(),
           Speckle::New,
           "BURST" };
}

Table
DestretchTable()
{
  const Parameters files{ InputParameter("A time series of images."),
                          OutputParameter("A cube: .fits, .nrrd, .mha, .nii or .tif.") };
  return { "destretch",
           "Aligns, derotates and destretches the frames of a film.",
           files + FilmParameters<DestretchWorkflow>(WorkflowEnums::Steadying::Rigid),
           DestretchWorkflow::New,
           "IN" };
}
} // namespace itk::optics::cli
