# The manual as a site, for ./run site.
site_name: ITKOptics
site_description: Computational optics for ITK
site_dir: build/site
# Every link names a file, so that the pages open from a folder. Only the search needs a server.
use_directory_urls: false
strict: true
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
exclude_docs: |
  /Doxyfile
  /environment.yml
  /reference.dox
  /site/

hooks:
  - docs/site/class_reference.py
  - docs/site/repository_pages.py
plugins:
  - search

theme:
  name: material
  font: false
  logo: icon.png
  favicon: icon.png
  features:
    - content.code.copy
    - navigation.footer
    - navigation.sections
    - search.highlight

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
      # GitHub's anchors
      slugify: !!python/object/apply:pymdownx.slugs.slugify { kwds: { case: lower } }

nav:
  - Start:
      - Welcome: index.md
      - Installing: installing.md
      - Overview: repository/README.md
      - Changelog: repository/CHANGELOG.md
  - Tutorials:
      - Holographic microscopy: tutorials/holography.md
      - Quadrature microscopy: tutorials/quadrature.md
      - MRI: tutorials/mri.md
      - Camera engineering: tutorials/camera.md
      - Astronomy: tutorials/astronomy.md
  - For microscopists:
      - Holographic microscopy: microscopy.md
      - Propagation: holography.md
      - Quadrature and unwrapping: phase.md
      - Cells: cells.md
      - Embryos: embryo.md
      - Particles: particles.md
      - Live cameras: live.md
  - For MRI physicists:
      - B0 field maps: fieldmap.md
  - For camera engineers:
      - Camera optics: camera.md
      - Focus, aberrations and sweeps: camera-design.md
      - MTF: mtf.md
      - Sensors: sensor.md
      - Lenses from prescriptions: prescriptions.md
      - Scenes, PSFs and lenses: camera-files.md
  - For astronomers:
      - Speckle: speckle.md
      - Adaptive optics: adaptive-optics.md
      - Solar films: solar-films.md
      - Double stars: double-stars.md
  - For every user:
      - The command line: command-line.md
      - All options: options.md
      - Image files: files.md
      - Batches and MPI: batch.md
      - The viewer: viewer.md
      - napari and ImageJ: napari.md
      - 3D Slicer: slicer.md
      - Performance: performance.md
  - For programmers:
      - Workflows: workflows.md
      - Python: python.md
      - C++: cpp.md
      - MATLAB and Octave: matlab.md
      - Class reference: reference/index.html
  - For contributors:
      - Building: building.md
      - Architecture: architecture.md
