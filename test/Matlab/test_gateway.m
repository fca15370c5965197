% The gateway against closed forms, with arrays that are not square, so that a transposition shows.
function test_gateway()
  [x, y] = meshgrid(-48:47, -32:31);
  bump = 12 * exp(-(x .^ 2 + y .^ 2) / 400) + 0.1 * x;
  unwrapping(bump, x > -40);
  quadrature(bump);
  cameras();
  holograms(3 * exp(-(x .^ 2 + y .^ 2) / 200), x, y);
  speckle();
  errors();
  clear itkoptics
  unwrapping(bump, y < 20);
  disp('The gateway passed');
end

function near(found, wanted, tolerance)
  assert(isequal(size(found), size(wanted)), 'the size is wrong');
  assert(all(abs(double(found(:)) - wanted(:)) <= tolerance), 'off by %g', max(abs(double(found(:)) - wanted(:))));
end

function unwrapping(bump, mask)
  for truth = {bump, cat(3, bump, bump + 1, bump + 2)}
    field = exp(1i * truth{1});
    valid = repmat(mask, 1, 1, size(field, 3));
    counts = int16(floor(angle(field) / pi * 4096));
    for given = {{angle(field)}, {single(field), 'weights', abs(field)}, {counts, 'Range', [-4096 4095]}, ...
                 {angle(field), 'Method', 'least-squares'}}
      [phase, info] = itkoptics('unwrap', given{1}{:}, 'Mask', valid);
      assert(isa(phase, 'single') && isequal(isfinite(phase), valid) && info.residues == 0 && info.converged);
      offset = phase(valid) - truth{1}(valid);
      near(offset, 2 * pi * round(double(offset(1)) / (2 * pi)) * ones(size(offset)), 2e-3);
    end
  end
end

function quadrature(bump)
  mixed = uint16(1900 + 1800 * cos(bump + reshape(0:3, 1, 1, 4) * pi / 2));
  mixed(:, :, 3) = circshift(mixed(:, :, 3), 3, 2);
  matrices = repmat([1 0 0; 0 1 0], 1, 1, 4);
  matrices(1, 3, 3) = 3;
  even = ones(size(mixed));
  field = itkoptics('quadrature', mixed, 'Signal', 1000 * even, 'Reference', 1000 * even, 'Dark', 100 * even, ...
                    'Matrices', matrices);
  near(field(:, 1:end - 3), 30 * exp(1i * bump(:, 1:end - 3)), 0.03);
  assert(all(all(isnan(field(:, end - 1:end)))));
end

function cameras()
  bands = [450 550 650] * 1e-6;
  thin = {'FNumber', 4, 'FocalLength', 50, 'SceneDistance', Inf, 'FieldOfView', 1e-3};
  scene = ones(32, 48, 3) .* reshape(1:3, 1, 1, 3);
  [image, info] = itkoptics('camera', scene, bands, thin{:}, 'PadWith', 'edge', 'Backend', 'cpu');
  near(image, scene * pi / 64, 1e-5);
  near(info.pitch, 50e-3 / 48, 1e-9);
  assert(strcmp(info.backend, 'cpu'));

  point = zeros(32, 48, 3);
  point(10, 30, :) = 1;
  blur = {'Irradiance', 'none', 'FallOff', false, 'Pitch', 0.002};
  psf = [0 1 0 0 0; 0 2 5 3 1; 0 0 0 4 0] / 16;
  near(itkoptics('camera', point, bands, blur{:}, 'PSF', psf, 'PSFPitch', 0.002), convn(point, psf, 'same'), 1e-3);
  spot = itkoptics('camera', point, bands, blur{:}, 'Model', 'psf', 'Gaussian', [0.006 0.004]);
  near([spot(10, 33, 1), spot(12, 30, 1)], exp(-0.5) / (12 * pi) * [1 1], 1e-5);

  lens = [tempname() '.json'];
  file = fopen(lens, 'w');
  fprintf(file, '{"format": "itk-optics-lens", "version": 1, "focal_length_mm": 50, "working_f_number": 2}');
  fclose(file);
  image = itkoptics('camera', scene, bands, 'Lens', lens, 'FieldOfView', 1e-3);
  delete(lens);
  near(image(3:end - 2, 3:end - 2, :), scene(3:end - 2, 3:end - 2, :) * pi / 16, 1e-4);
end

function holograms(phase, x, y)
  truth = cat(3, phase, 0.5 * phase);
  fringes = @(phase) uint16(2000 + 1500 * cos(phase + 2 * pi * (x / 4 - y * 5 / 16)));
  [wrapped, info] = itkoptics('hologram', fringes(truth), 'Background', fringes(0 * phase), 'Sideband', [24 -20], ...
                              'Output', 'phase');
  inner = {9:56, 9:88, ':'};
  near(exp(1i * wrapped(inner{:})), exp(1i * truth(inner{:})), 0.02);
  near(info.sideband, [24 -20], 0);

  % A plane wave that is tilted along x gains a known phase with the distance.
  wave = exp(2i * pi * x / 8);
  light = {'Wavelength', 500e-6, 'Pitch', 2e-3, 'Output', 'field'};
  gain = @(distance) exp(2i * pi * distance * (sqrt(500e-6 ^ -2 - 16e-3 ^ -2) - 1 / 500e-6));
  near(itkoptics('hologram', wave, light{:}, 'Distance', 0.2), wave * gain(0.2), 1e-4);
  stacks = itkoptics('hologram', cat(3, wave, 2 * wave), light{:}, 'Stack', 0.1:0.1:0.3);
  near(stacks, wave .* reshape(gain(0.1:0.1:0.3), 1, 1, 3) .* reshape(1:2, 1, 1, 1, 2), 1e-3);
  [~, info] = itkoptics('hologram', wave, light{:}, 'Stack', [0.1 0.2], 'AllInFocus', true);
  assert(isequal(size(info.depth_map), size(wave)));

  lastwarn('');
  evalc('itkoptics(''hologram'', wave, light{:}, ''Distance'', 0.2, ''KeepMean'', true)');
  assert(~isempty(strfind(lastwarn(), '''KeepMean'' applies only')));
end

function speckle()
  [x, y] = meshgrid(1:96, 1:64);
  star = @(dx, dy) 100 + 1000 * exp(-((x - 40 - dx) .^ 2 + (y - 30 - dy) .^ 2) / 18);
  burst = cat(3, star(0, 0), star(3, -2), star(-3, 2), star(1, 4), star(-1, -4));
  [image, info] = itkoptics('speckle', uint16(burst), 'Method', 'shift-and-add', 'Dark', 100 * ones(64, 96));
  near(image, star(0, 0) - 100, 15);
  assert(info.frames == 5);
end

function errors()
  cases = {
    {}, 'usage', 'first argument'
    {'unwrap'}, 'usage', 'wrapped is missing'
    {'unwrap', {1}}, 'usage', 'numeric'
    {'unwrap', sparse(eye(3))}, 'usage', 'full'
    {'unwrap', ones(2, 2, 2, 2, 2)}, 'usage', 'four axes'
    {'unwrap', uint8(eye(3))}, 'failed', 'Range'
    {'unwrap', eye(3), 'Maks', eye(3)}, 'usage', 'Maks'
    {'unwrap', eye(3), 'P'}, 'usage', 'no value'
    {'unwrap', eye(3), 'Iterations', -1}, 'usage', 'Iterations'
    {'unwrap', eye(3), 'Mask', eye(4)}, 'failed', 'Mask has a size of 4 x 4'
    {'unwrap', int16(-eye(3)), 'Range', [0 4095]}, 'failed', 'does not cover'
    {'unwrap', 180 * eye(3)}, 'failed', '''Range'''
    {'unwrap', eye(3), 'Method', '%s%n'}, 'usage', '%s%n'
    {'quadrature', ones(4, 4, 3)}, 'usage', 'four pages'
    {'hologram', eye(8), 'Distance', 1}, 'failed', '''Wavelength'' is missing'
    {'camera', ones(4, 4), 550e-6, 'Lens', 'absent.json'}, 'failed', 'absent.json'
  };
  for row = 1:size(cases, 1)
    raised = struct('identifier', '', 'message', '');
    try
      itkoptics(cases{row, 1}{:});
    catch raised
    end
    assert(strcmp(raised.identifier, ['itkoptics:' cases{row, 2}]) && ~isempty(regexp(raised.message, cases{row, 3}, 'once')), ...
           'case %d raised "%s"', row, raised.message);
  end
end
