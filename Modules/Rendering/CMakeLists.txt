add_executable(
  itk-optics-view
  ColourMaps.cxx
  ControlPanel.cxx
  Film.cxx
  Focusing.cxx
  HologramPane.cxx
  ImagePane.cxx
  Legend.cxx
  Levels.cxx
  LiveFeed.cxx
  LivePane.cxx
  LiveReconstruction.cxx
  Main.cxx
  Monitors.cxx
  Overlay.cxx
  Pace.cxx
  Pane.cxx
  PictureTexture.cxx
  Viewer.cxx
  ViewerEvents.cxx
  Window.cxx)
target_link_libraries(itk-optics-view PRIVATE ITKOpticsCommands ${VTK_LIBRARIES} ${CMAKE_DL_LIBS})
# Before 9.4 VTK does not load the functions of OpenGL 1 itself.
if(VTK_VERSION VERSION_LESS 9.4)
  target_link_libraries(itk-optics-view PRIVATE VTK::opengl)
endif()
vtk_module_autoinit(TARGETS itk-optics-view MODULES ${VTK_LIBRARIES})

# conda-forge's EGL does not look for its own Mesa, which a machine without OpenGL needs.
set(egl_drivers ${VTK_PREFIX_PATH}/share/glvnd/egl_vendor.d)
if(EXISTS ${egl_drivers})
  target_compile_definitions(itk-optics-view PRIVATE ITK_OPTICS_EGL_DRIVERS="${egl_drivers}")
endif()
