add_executable(itk-optics-slicer Description.cxx Fields.cxx Main.cxx Modules.cxx Pitch.cxx)
target_link_libraries(itk-optics-slicer PRIVATE ITKOpticsCommands)

# Slicer tries every program in a module folder, so that holds the launchers and their descriptions alone.
set(folder ${PROJECT_BINARY_DIR}/cli-modules)
set(descriptions "")
foreach(module OpticsCamera OpticsCells OpticsDestretch OpticsDoubleStar OpticsEmbryo OpticsFieldMap
               OpticsHologram OpticsMtf OpticsParticles OpticsQuadrature OpticsSpeckle OpticsUnwrap)
  configure_file(launcher.sh ${folder}/${module} COPYONLY)
  add_custom_command(OUTPUT ${folder}/${module}.xml COMMAND itk-optics-slicer ${module} --xml > ${folder}/${module}.xml
                     DEPENDS itk-optics-slicer VERBATIM)
  list(APPEND descriptions ${folder}/${module}.xml)
endforeach()
add_custom_target(ITKOpticsSlicer ALL DEPENDS ${descriptions})
add_dependencies(ITKOpticsSlicer itk-optics)
if(TARGET ITKOpticsCuda)
  add_dependencies(ITKOpticsSlicer ITKOpticsCuda)
endif()

if(NOT ITKOptics_INSTALL)
  return()
endif()

# The component Slicer carries every library but the system's C library and CUDA's.
set(component COMPONENT Slicer EXCLUDE_FROM_ALL)
install(DIRECTORY ${folder} DESTINATION slicer USE_SOURCE_PERMISSIONS ${component})
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE ${PROJECT_SOURCE_DIR}/docs/slicer.md DESTINATION slicer ${component})
install(DIRECTORY ${ITKOptics_BUNDLED_LICENSES} DESTINATION slicer/licenses ${component})
install(TARGETS itk-optics-slicer itk-optics RUNTIME_DEPENDENCY_SET needed DESTINATION slicer/bin ${component})
if(ITKOptics_LIBRARY_TYPE STREQUAL "SHARED")
  install(TARGETS ITKOptics ITKOpticsFITS ITKOpticsReader RUNTIME_DEPENDENCY_SET needed DESTINATION slicer/lib ${component})
endif()
install(TARGETS ITKOpticsDicom RUNTIME_DEPENDENCY_SET needed DESTINATION slicer/lib ${component})
if(TARGET ITKOpticsCuda)
  install(TARGETS ITKOpticsCuda DESTINATION slicer/lib ${component})
endif()
install(CODE "if(POLICY CMP0207)\n  cmake_policy(SET CMP0207 NEW)\nendif()" ${component})
install(RUNTIME_DEPENDENCY_SET needed DESTINATION slicer/lib ${component}
        PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|dl|m|mvec|pthread|resolv|rt|util)\\.so")
