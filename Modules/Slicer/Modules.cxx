// SPDX-License-Identifier: Apache-2.0
#include "Slicer/Modules.h"

#include "Commands/Commands.h"
#include "Slicer/Pitch.h"

namespace itk::optics::slicer
{
std::vector<Module>
AllModules()
{
  std::map<std::string, cli::Command> commands;
  for (const cli::Command & command : cli::WorkflowCommands())
  {
    commands[command.name] = command;
  }
  // A form runs one design.
  commands.at("camera").parameters = cli::CameraTable().parameters;
  cli::Parameters & ofMtf = commands.at("mtf").parameters;
  ofMtf.erase(std::find_if(ofMtf.begin(), ofMtf.end(), [](const auto & row) { return row.name == "sweep"; }));
  const std::vector<Result> ofUnwrapping{ { "residues", "residue_count", "integer", "Residues" },
                                          { "jumps", "jump_count", "integer", "Jumps left" },
                                          { "masked_pixels", "masked_pixels", "integer", "Masked pixels" },
                                          { "converged", "converged", "boolean", "Converged" } };
  std::vector<Module>       modules{
    { "OpticsHologram",
      "Hologram Reconstruction",
      commands.at("hologram"),
      { "wavelength",
        "pitch",
        "magnification",
        "distance",
        "autofocus",
        "index",
        "offaxis",
        "phase-shift",
        "background",
        "output" },
      {},
      { { "wavelength", "632.8" } },
      { { "distance_mm", "distance_mm", "double", "Distance used (mm)" },
        { "method", "method_used", "string", "Method used" },
        { "pitch_mm", "pitch_mm", "double-vector", "Pitch in the object's space (mm)" },
        { "sideband", "sideband_used", "double-vector", "Sideband used (bins)" },
        ofUnwrapping.front() },
      "IN" },
    { "OpticsQuadrature",
      "Quadrature Microscopy",
      commands.at("quadrature"),
      { "mixed", "signal", "reference", "dark", "output", "wavelength" },
      {},
      {},
      ofUnwrapping },
    { "OpticsUnwrap",
      "Phase Unwrapping",
      commands.at("unwrap"),
      { "range", "mask", "weights", "frames", "output", "wavelength" },
      {},
      {},
      ofUnwrapping },
    { "OpticsCamera",
      "Camera Optics",
      commands.at("camera"),
      { "wavelengths", "fnumber", "focal-length", "fov", "distance", "psf", "lens", "output" },
      { "SCENE" },
      {},
      { { "model", "model_used", "string", "Model used" },
        { "pitch_mm", "pitch_mm", "double", "Pitch on the sensor (mm)" },
        { "output_fov_deg", "fov_deg", "double", "Field of view (deg)" } } },
    // Its results are texts, with a number or "none" for each curve.
    { "OpticsMtf",
      "MTF of a Lens or an Edge",
      commands.at("mtf"),
      { "psf", "lens", "fnumber", "wavelengths", "defocus", "edge", "roi", "pitch" },
      { "edge" },
      {},
      { { "curve_names", "curve_names", "string", "Curves" },
        { "curves/mtf50_tangential_per_mm", "mtf50_tangential_per_mm", "string", "MTF50, tangential (cycles/mm)" },
        { "curves/mtf50_sagittal_per_mm", "mtf50_sagittal_per_mm", "string", "MTF50, sagittal (cycles/mm)" },
        { "curves/mtf50_per_pixel", "mtf50_per_pixel", "string", "MTF50 (cycles/pixel)" },
        { "curves/strehl", "strehl", "string", "Strehl ratio" },
        { "curves/encircled_energy", "encircled_energy", "string", "Encircled energy" },
        { "slant_deg", "slant_deg", "string", "Slant of the edge (deg)" } },
      "edge" },
    { "OpticsSpeckle",
      "Speckle Masking",
      commands.at("speckle"),
      { "diameter", "wavelength", "scale", "r0", "method", "tile" },
      { "BURST", "reference", "dark", "flat", "narrow-band", "narrow-band-dark", "narrow-band-flat" },
      {},
      { { "r0_mm", "r0_mm", "double", "Fried parameter (mm)" },
        { "d_over_r0", "seeing_ratio", "double", "D/r0" },
        { "frames", "frame_count", "integer", "Frames" } } },
    { "OpticsDestretch", "Destretch a Film", commands.at("destretch"), { "steady", "patch" }, { "IN" }, {}, {} },
    // Its results are texts, since a number that is not known would show as zero.
    { "OpticsDoubleStar",
      "Double Star Measurement",
      commands.at("double-star"),
      { "diameter", "wavelength", "scale", "north", "east" },
      { "BURST", "reference", "dark", "flat" },
      {},
      { { "resolved", "resolved", "boolean", "Resolved" },
        { "separation_arcsec", "separation_arcsec", "string", "Separation (arcsec)" },
        { "position_angle_deg", "position_angle_deg", "string", "Position angle (deg)" },
        { "magnitude_difference", "magnitude_difference", "string", "Magnitude difference" },
        { "detection_limit_mag", "detection_limit_mag", "string", "Detection limit (mag)" } } },
    { "OpticsCells",
      "Cell Mass and Tracks",
      commands.at("cells"),
      { "unit", "pitch", "wavelength", "frame-interval", "labels", "own-labels" },
      {},
      {},
      { { "cell_count", "cell_count", "integer", "Cells in a frame" },
        { "tracks", "track_count", "integer", "Tracks" },
        { "divisions", "division_count", "integer", "Divisions" } },
      "IN" },
    { "OpticsEmbryo",
      "Embryo Cell Count",
      commands.at("embryo"),
      { "unit", "pitch", "wavelength", "dic", "model" },
      {},
      {},
      { { "cell_count", "cell_count", "integer", "Cells" },
        { "confidence", "confidence", "double", "Confidence" },
        { "residual_nm", "residual_nm", "double", "Residual (nm)" } },
      "IN" },
    { "OpticsParticles",
      "Holographic Particles",
      commands.at("particles"),
      { "wavelength", "pitch", "magnification", "index", "depths", "background" },
      {},
      { { "wavelength", "632.8" } },
      { { "particle_count", "particle_count", "integer", "Particles in a frame" },
        { "tracks", "track_count", "integer", "Tracks" } },
      "IN" },
    { "OpticsFieldMap",
      "B0 Field Map",
      commands.at("fieldmap"),
      { "magnitude", "echo-times", "mask", "save-mask" },
      { "IN", "magnitude" },
      {},
      { { "echo_times_s", "echo_times_used", "double-vector", "Echo times used (s)" },
        { "voxels", "voxel_count", "integer", "Voxels of tissue" } } }
  };
  const cli::Parameters common = cli::Invocation::CommonParameters(false);
  for (Module & module : modules)
  {
    module.command.parameters.insert(module.command.parameters.end(), common.begin(), common.end());
    if (!module.pitchOf.empty())
    {
      module.basic.push_back(AddSpacingSwitch(module.command.parameters));
    }
    module.command.revise = nullptr; // a form has a field for each meaning
    module.results.push_back({ "backend", "backend_used", "string", "Back end used" });
    module.results.push_back({ "warnings", "warnings", "string", "Warnings" });
  }
  return modules;
}
} // namespace itk::optics::slicer
