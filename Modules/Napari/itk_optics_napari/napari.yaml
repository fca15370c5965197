# SPDX-License-Identifier: Apache-2.0
name: itk-optics
display_name: ITKOptics
contributions:
  commands:
    - id: itk-optics.read
      title: Open with ITKOptics
      python_name: itk_optics_napari._reader:get_reader
    - id: itk-optics.hologram
      title: Hologram reconstruction
      python_name: itk_optics_napari.widgets:hologram
    - id: itk-optics.quadrature
      title: Quadrature microscopy
      python_name: itk_optics_napari.widgets:quadrature
    - id: itk-optics.unwrap
      title: Phase unwrapping
      python_name: itk_optics_napari.widgets:unwrap
    - id: itk-optics.camera
      title: Camera optics
      python_name: itk_optics_napari.widgets:camera
    - id: itk-optics.mtf
      title: MTF
      python_name: itk_optics_napari.widgets:mtf
    - id: itk-optics.speckle
      title: Speckle masking
      python_name: itk_optics_napari.widgets:speckle
    - id: itk-optics.destretch
      title: Destretch a film
      python_name: itk_optics_napari.widgets:destretch
    - id: itk-optics.cells
      title: Cell mass and tracks
      python_name: itk_optics_napari.widgets:cells
    - id: itk-optics.embryo
      title: Embryo cell count
      python_name: itk_optics_napari.widgets:embryo
    - id: itk-optics.particles
      title: Holographic particles
      python_name: itk_optics_napari.widgets:particles
    - id: itk-optics.fieldmap
      title: B0 field map
      python_name: itk_optics_napari.widgets:fieldmap
    - id: itk-optics.double_star
      title: Double star measurement
      python_name: itk_optics_napari.widgets:double_star
    - id: itk-optics.convert
      title: Convert
      python_name: itk_optics_napari.widgets:convert
    - id: itk-optics.simulate_dish
      title: Simulate a dish of cells
      python_name: itk_optics_napari.widgets:simulate_dish
    - id: itk-optics.simulate_embryo
      title: Simulate an embryo
      python_name: itk_optics_napari.widgets:simulate_embryo
    - id: itk-optics.simulate_particles
      title: Simulate particles
      python_name: itk_optics_napari.widgets:simulate_particles
    - id: itk-optics.simulate_echoes
      title: Simulate gradient echoes
      python_name: itk_optics_napari.widgets:simulate_echoes
    - id: itk-optics.simulate_double_star
      title: Simulate a double star
      python_name: itk_optics_napari.widgets:simulate_double_star
    - id: itk-optics.simulate_hologram
      title: Simulate a hologram
      python_name: itk_optics_napari.widgets:simulate_hologram
    - id: itk-optics.simulate_quadrature
      title: Simulate quadrature frames
      python_name: itk_optics_napari.widgets:simulate_quadrature
    - id: itk-optics.simulate_scene
      title: Simulate a scene
      python_name: itk_optics_napari.widgets:simulate_scene
    - id: itk-optics.simulate_burst
      title: Simulate a burst
      python_name: itk_optics_napari.widgets:simulate_burst
  readers:
    - command: itk-optics.read
      accepts_directories: true
      filename_patterns: [
        "*.tif", "*.tiff", "*.btf", "*.tf2", "*.tf8", "*.lsm", "*.stk",
        "*.png", "*.jpg", "*.jpeg", "*.bmp", "*.pgm", "*.ppm", "*.pbm", "*.pnm",
        "*.fits", "*.fit", "*.fts", "*.fits.gz", "*.ser", "*.holo", "*.npy", "*.mat", "*.h5", "*.hdf5",
        "*.nrrd", "*.nhdr", "*.mha", "*.mhd", "*.nii", "*.nii.gz", "*.hdr", "*.img", "*.dcm",
        "*.txt", "*.lst", "*.list",
      ]
  widgets:
    - {command: itk-optics.hologram, display_name: Hologram reconstruction}
    - {command: itk-optics.quadrature, display_name: Quadrature microscopy}
    - {command: itk-optics.unwrap, display_name: Phase unwrapping}
    - {command: itk-optics.camera, display_name: Camera optics}
    - {command: itk-optics.mtf, display_name: MTF}
    - {command: itk-optics.speckle, display_name: Speckle masking}
    - {command: itk-optics.destretch, display_name: Destretch a film}
    - {command: itk-optics.cells, display_name: Cell mass and tracks}
    - {command: itk-optics.embryo, display_name: Embryo cell count}
    - {command: itk-optics.particles, display_name: Holographic particles}
    - {command: itk-optics.fieldmap, display_name: B0 field map}
    - {command: itk-optics.double_star, display_name: Double star measurement}
    - {command: itk-optics.convert, display_name: Convert}
    - {command: itk-optics.simulate_dish, display_name: Simulate a dish of cells}
    - {command: itk-optics.simulate_embryo, display_name: Simulate an embryo}
    - {command: itk-optics.simulate_particles, display_name: Simulate particles}
    - {command: itk-optics.simulate_echoes, display_name: Simulate gradient echoes}
    - {command: itk-optics.simulate_double_star, display_name: Simulate a double star}
    - {command: itk-optics.simulate_hologram, display_name: Simulate a hologram}
    - {command: itk-optics.simulate_quadrature, display_name: Simulate quadrature frames}
    - {command: itk-optics.simulate_scene, display_name: Simulate a scene}
    - {command: itk-optics.simulate_burst, display_name: Simulate a burst}
