// SPDX-License-Identifier: Apache-2.0
#include "Options/BurstRows.h"
#include "itkSpeckleWorkflow.h"

namespace itk::optics::cli
{
namespace
{
using Speckle = SpeckleWorkflow;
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
  const Parameters files{
    SeriesParameter(
      "BURST", "A cube, a multi-page TIFF or a SER file; or several frames, their folder, or a .txt that lists them.")
      .Sets("Input",
            [](OpticsSeriesFilter & workflow, const Given & given) {
              workflow.SetInput(given.SeriesBesides({ "dark", "flat", "reference" }));
            }),
    OutputParameter("A .png gets a picture; .fits, .nrrd, .mha, .nii and .tif get the numbers."),
  };
  const Parameters others{
    SeriesParameter("reference",
                    "A burst of a single star in the same seeing. Without this or r0, r0 is fitted for each tile.")
      .Sets("ReferenceStar",
            [](OpticsSeriesFilter & workflow, const Given & given) {
              static_cast<Speckle &>(workflow).SetReferenceStar(given.SeriesBesides({ "dark", "flat" }));
            }),
    SeriesParameter("dark", "Dark frames, which are averaged.").Sets(ITK_OPTICS_INPUT(Speckle, Dark)),
    SeriesParameter("flat", "Flat frames as recorded, which are averaged; or a gain table.")
      .Sets(ITK_OPTICS_INPUT(Speckle, Flat)),
    Parameter("flat-without-dark", Kind::Switch, "The flat has had its dark taken off already.")
      .Negated()
      .Sets(ITK_OPTICS_SETTING(Speckle, FlatIncludesDark))
      .UsedIf(With("flat"))
      .UsedIf(With("dark")),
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
           files + telescope + others,
           Speckle::New,
           "BURST" };
}
} // namespace itk::optics::cli
