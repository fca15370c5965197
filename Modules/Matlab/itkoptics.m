% ITKOPTICS  Holograms, phase unwrapping, quadrature microscopy, camera optics and speckle, on the CPU or on a GPU.
%
%   [result, info] = itkoptics(command, input, Name, Value, ...)
%
%   A name is any option of 'itk-optics COMMAND --help' without its dashes, in any case, so --sample-index is
%   'SampleIndex'. A switch takes true or false. An array or a file's name stands for a file. info has what the
%   command's report has. The usual names follow.
%
%   itkoptics('hologram', frames, ...)      pages are a time series
%     Wavelength, Pitch, Distance or Autofocus [min max] or Stack, Magnification, Index, Dark, Background
%     OffAxis, Sideband, PhaseShift, Steps, TwinRemoval, AllInFocus (with info.depth_map)
%     Output            'amplitude', 'intensity', 'phase', 'field', 'unwrapped', 'opd' or 'thickness'
%
%   itkoptics('unwrap', wrapped, ...)       an image or a volume of radians, or a complex field; NaN is masked
%     Range             [min max] of one period, for other numbers than radians; integers need it
%     Mask, Weights, QualityWeights, Frames, FitBackground, Residues (with info.residues_map)
%     Method            'lp' (congruent with the input) or 'least-squares'
%     P, Epsilon, Iterations, SolverIterations, Tolerance, Fill
%     info has residues, jumps and converged.
%
%   itkoptics('quadrature', mixed, ...)     rows x columns x 4, a page for each camera; a fourth axis is time
%     Signal, Reference, Dark   the calibration frames, with four pages too
%     Matrices          2 x 3 x 4: the output's pixel [x; y; 1], counted from zero, to each camera's
%     Saturation, Interpolation
%     Output            'field' by default; or 'phase', with the names of 'unwrap'
%
%   itkoptics('camera', scene, wavelengths, ...)    rows x columns x bands of radiance, in photons/(s sr nm m^2)
%     FieldOfView       the full horizontal angle; or else Pitch, that of the pixels on the sensor
%     FNumber, FocalLength, SceneDistance, FallOff, ClipNegatives   of a thin lens, which diffracts
%     Defocus, ZernikeOSA, ZernikeNoll, LongitudinalColour, Obstruction, Blades   of its pupil
%     Gaussian, Pillbox further blurs; with 'Model', 'psf' they are the only ones
%     PSF and PSFPitch  in place of the pupil: one page, or one for each band, with its centre at floor(size / 2) + 1
%     Lens              in place of a thin lens, the name of a file of ours, ISET's, Zemax's or Code V's
%     Rotation, NearestWavelength, Irradiance, PadWith, Transmittance, Padding, Crop
%     info.pitch is that of the result.
%
%   itkoptics('speckle', burst, ...)        a page for each frame
%     Diameter, Wavelength and Scale, or else Cutoff; R0, Reference, Dark, Flat, Tile, Select
%     Method            'bispectrum' or 'shift-and-add'
%
%   Lengths are in millimetres, so 550 nm is 550e-6, angles in radians, and sizes in bytes. x counts columns and y rows,
%   both from zero. Results are single. Every command takes Backend, 'auto', 'cpu' or 'cuda', and info.backend tells
%   which ran. A malformed call raises itkoptics:usage; values that a workflow refuses, and other failures, raise
%   itkoptics:failed. Warnings are itkoptics:input.
