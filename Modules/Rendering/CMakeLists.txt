add_executable(
  itk-optics-view
  ColourMaps.cxx
  ControlPanel.cxx
  HologramPane.cxx
  ImagePane.cxx
  Levels.cxx
  Main.cxx
  Overlay.cxx
  Pane.cxx
  PictureTexture.cxx
  Viewer.cxx)
target_link_libraries(itk-optics-view PRIVATE ITKOpticsCommands ${VTK_LIBRARIES})
vtk_module_autoinit(TARGETS itk-optics-view MODULES ${VTK_LIBRARIES})

# conda-forge's EGL does not look for its own Mesa, which a machine without OpenGL needs.
set(egl_drivers ${VTK_PREFIX_PATH}/share/glvnd/egl_vendor.d)
if(EXISTS ${egl_drivers})
  target_compile_definitions(itk-optics-view PRIVATE ITK_OPTICS_EGL_DRIVERS="${egl_drivers}")
endif()
