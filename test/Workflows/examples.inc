// SPDX-License-Identifier: Apache-2.0
// The examples of docs/command-line.md, each by its first words, as the settings of one workflow. This is both C++ and
// Python: ExamplesTest.cxx and test_workflows.py give the words their meaning. example-inputs makes the files.
Example("hologram die.bmp", HologramWorkflow,
  Set(Input, File("die.bmp")), Set(Wavelength, 632.8e-6), Set(PixelPitch, 6.8e-3), Set(AutofocusRange, Pair(300, 3000)),
  Set(Aperture, Rectangle(0, 0, 512, 1024)), Set(MakePicture, Yes),
  Write("die.png"))
Example("hologram bead.tif", HologramWorkflow,
  Set(Input, File("bead.tif")), Set(Wavelength, 660e-6), Set(RefractiveIndex, 1.33), Set(PixelPitch, 5.1e-3),
  Set(Magnification, 60), Set(ObjectDistance, 17.3e-3), Set(Background, File("empty1.tif", "empty2.tif")),
  Set(Dark, File("dark.tif")), Set(TwinRemoval, Choice(HolographyEnums, Constraint, Absorbing)), Set(Padding, 0.25),
  Write("bead.nrrd"))
Example("hologram cells.tif", HologramWorkflow,
  Set(Input, File("cells.tif")), Set(OffAxis, Yes), Set(Background, File("empty.tif")), Set(Wavelength, 532e-6),
  Set(PixelPitch, 3.45e-3), Set(Magnification, 40), Set(AutofocusRange, Pair(-0.02, 0.02)),
  Set(Quantity, Choice(WorkflowEnums, Quantity, OpticalPath)), Set(LengthUnit, 1e-6),
  Write("opd.tif"))
Example("hologram I0.png", HologramWorkflow,
  Set(Input, File("I0.png", "I1.png", "I2.png", "I3.png")), Set(PhaseShift, Yes), Set(OffAxis, Yes),
  Set(Quantity, Choice(WorkflowEnums, Quantity, WrappedPhase)),
  Write("phase.tif"))
Example("hologram water.png", HologramWorkflow,
  Set(Input, File("water.png")), Set(Wavelength, 405e-6), Set(PixelPitch, 2.2e-3), Set(SourceDistance, 20),
  Set(StackDistances, Steps(15, 0.02, 151)), Set(AllInFocus, Yes), Set(MakePicture, Yes),
  AlsoWrite(GetDepthOutput, "depth.tif"), Write("sharp.png"))
Example("unwrap phase.nii.gz", UnwrapWorkflow,
  Set(Input, File("phase.nii.gz")), Set(InputRange, -4096, 4095), Set(Weights, File("magnitude.nii.gz")),
  Set(Mask, File("brain.nii.gz")),
  Write("out.nii.gz"))
Example("unwrap fields.nrrd", UnwrapWorkflow,
  Set(Input, File("fields.nrrd")), Set(SlicesAreFrames, Yes), Set(BackgroundOrder, 2),
  Set(Quantity, Choice(WorkflowEnums, Quantity, OpticalPath)), Set(Wavelength, 647e-6), Set(LengthUnit, 1e-6),
  Write("opd.tif"))
Example("unwrap interferogram.tif", UnwrapWorkflow,
  Set(Input, File("interferogram.tif")), Set(UseQualityWeights, Yes), Set(MapResidues, Yes),
  AlsoWrite(GetResidueOutput, "residues.png"), Write("out.tif"))
Example("simulate quadrature s", QuadratureSimulation,
  AlsoWrite(GetFrameOutput, "s/mixed2.nrrd", "mixed", 2), AlsoWrite(GetFrameOutput, "s/target1.nrrd", "target", 1),
  Write("s/phase.nrrd"))
Example("quadrature phase.nrrd", QuadratureWorkflow,
  SetCameras(MixedImage, "s/mixed"), SetCameras(SignalImage, "s/signal"), SetCameras(ReferenceImage, "s/reference"),
  SetCameras(DarkImage, "s/dark"), SetCameras(TargetImage, "s/target"),
  Write("phase.nrrd"))
Example("quadrature thickness.nrrd", QuadratureWorkflow,
  SetCameras(MixedImage, "s/mixed"), SetCameras(SignalImage, "s/signal"), SetCameras(ReferenceImage, "s/reference"),
  SetCameras(DarkImage, "s/dark"), SetTransforms("cameras.tfm"), Set(BackgroundOrder, 1),
  Set(Quantity, Choice(WorkflowEnums, Quantity, Thickness)), Set(Wavelength, 632.8e-6), Set(RefractiveIndex, 1.33),
  Set(SampleIndex, 1.35),
  Write("thickness.nrrd"))
Example("camera macbeth.mat", CameraWorkflow,
  Set(Input, File("macbeth.mat")), Set(IrradianceFormula, Choice(CameraEnums, Irradiance, Classic)), Set(Padding, 0.125),
  Write("image.mat"))
Example("camera office.mat", CameraWorkflow,
  Set(Input, File("office.mat")), Set(PSF, Psf("SI-pillBox.mat")), Set(MeanLuminance, 100), Set(Exposure, 4),
  Set(Quantity, Choice(WorkflowEnums, Quantity, SRGB)),
  Write("office.png"))
Example("lens export/ISETPARMS.TXT", OpticsLensFile,
  Set(FileName, Output("asphere.json")), Call(WriteLens, LensIn("export/ISETPARMS.TXT")))
Example("camera photo.jpg", CameraWorkflow,
  Set(Input, File("photo.jpg")), Set(Lens, LensIn("asphere.json")), Set(FieldOfView, Degrees(40)),
  Write("image.nrrd"))
Example("speckle burst.fits", SpeckleWorkflow,
  Set(Input, File("burst.fits")), Set(Diameter, 980), Set(Wavelength, 705.8e-6), Set(PixelScale, Arcseconds(0.052)),
  Set(Dark, File("darks")), Set(Flat, File("flat.fits")),
  Write("sun.fits"))
Example("speckle double.ser", SpeckleWorkflow,
  Set(Input, File("double.ser")), Set(CutoffFrequency, 0.36), Set(ReferenceStar, File("single.ser")),
  Write("double.png"))
Example("speckle frames/*.tif", SpeckleWorkflow,
  Set(Input, File("frames/*.tif")), Set(Restoration, Choice(WorkflowEnums, Restoration, ShiftAndAdd)),
  Set(SelectedFraction, 0.1),
  Write("planet.tif"))
Example("simulate burst burst.fits", BurstSimulation,
  Set(Diameter, 980), Set(Wavelength, 705.8e-6), Set(PixelScale, Arcseconds(0.052)), Set(FriedParameter, 100),
  AlsoWrite(GetTruthOutput, "truth.fits"), Write("burst.fits"))
