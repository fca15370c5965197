% ITKOPTICS  Phase unwrapping, quadrature microscopy and camera optics, on the CPU or on a GPU.
%
%   [phase, info] = itkoptics('unwrap', wrapped, Name, Value, ...)
%     wrapped is an image or a volume of radians, or a complex field. NaN is masked.
%     Range             [min max] of one period, for other numbers than radians; integers need it
%     Mask, Weights     arrays of the same size; QualityWeights also trusts rough phase less
%     Method            'lp' (congruent with the input) or 'least-squares'
%     P, Epsilon, Iterations, SolverIterations, Tolerance, Fill
%     info has residues, jumps and converged.
%
%   field = itkoptics('quadrature', mixed, Name, Value, ...)
%     mixed is rows x columns x 4, a page for each camera.
%     Signal, Reference, Dark   the calibration frames, of the same size
%     Matrices          2 x 3 x 4: the output's pixel [x; y; 1], counted from zero, to each camera's
%     Saturation        the level from which calibration pixels are masked
%     Interpolation     'cubic' or 'linear'
%
%   [irradiance, info] = itkoptics('camera', scene, wavelengths, Name, Value, ...)
%     scene is rows x columns x bands of radiance, in photons/(s sr nm m^2).
%     FieldOfView       the full horizontal angle; or else Pitch, that of the pixels on the sensor
%     FNumber, FocalLength, SceneDistance   of a thin lens, and without defaults; the distance may be Inf
%     FallOff, ClipNegatives                of that lens, which only diffracts unless there is
%     PSF and PSFPitch  one page, or one for each band, with its centre at floor(size / 2) + 1; or
%     Gaussian          the standard deviation, or those along x and y; or
%     Pillbox           the diameter
%     Lens              in place of a thin lens, the name of a file of ours, ISET's, Zemax's or Code V's
%     Rotation, NearestWavelength   for such a lens
%     Irradiance        'exact', 'classic' or 'none'
%     PadWith           'zero', 'mean', 'corner' or 'edge'
%     Transmittance, Padding, Crop
%     info.pitch is that of the result.
%
%   Lengths are in millimetres, so 550 nm is 550e-6, and angles in radians. x counts columns, and y rows. Results are
%   single. Every command takes Backend, 'auto', 'cpu' or 'cuda', and info.backend tells which ran. A malformed call
%   raises itkoptics:usage; values that a filter refuses, and other failures, raise itkoptics:failed.
