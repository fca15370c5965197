# The installed package, and CPack's two archives: that package, and the modules for 3D Slicer.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/ITKOptics)
set(header_dir ${CMAKE_INSTALL_INCLUDEDIR}/ITKOptics)

# All that is installed.
add_custom_target(ITKOpticsProduct)
if(TARGET ITKOpticsSlicer)
  add_dependencies(ITKOpticsProduct ITKOpticsSlicer)
endif()

# The libraries of a moved installation are found from where it is; ITK's stay where they were.
function(itkoptics_install_binary target destination)
  if(NOT TARGET ${target})
    return()
  endif()
  add_dependencies(ITKOpticsProduct ${target})
  file(RELATIVE_PATH to_libraries /${destination} /${CMAKE_INSTALL_LIBDIR})
  set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH $ORIGIN/${to_libraries})
  set_property(TARGET ${target} PROPERTY INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS ${target} ${ARGN} DESTINATION ${destination} COMPONENT Runtime)
endfunction()

foreach(library ITKOptics ITKOpticsFITS ITKOpticsRegisteredFITS ITKOpticsReader)
  itkoptics_install_binary(${library} ${CMAKE_INSTALL_LIBDIR} EXPORT ITKOpticsTargets)
endforeach()
itkoptics_install_binary(ITKOpticsCuda ${CMAKE_INSTALL_LIBDIR})
itkoptics_install_binary(ITKOpticsMpi ${CMAKE_INSTALL_LIBDIR})
itkoptics_install_binary(itk-optics ${CMAKE_INSTALL_BINDIR})
itkoptics_install_binary(itk-optics-view ${CMAKE_INSTALL_BINDIR})
if(TARGET ITKOpticsMex)
  itkoptics_install_binary(ITKOpticsMex ${CMAKE_INSTALL_LIBDIR}/matlab)
  install(FILES Modules/Matlab/itkoptics.m DESTINATION ${CMAKE_INSTALL_LIBDIR}/matlab COMPONENT Runtime)
endif()
install(FILES LICENSE README.md DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT Runtime)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT Runtime)

itkoptics_install_headers(${header_dir})
target_include_directories(ITKOptics INTERFACE $<INSTALL_INTERFACE:${header_dir}>)
if(TARGET ITKOpticsFITS)
  target_include_directories(ITKOpticsFITS INTERFACE $<INSTALL_INTERFACE:${header_dir}>)
  target_sources(ITKOpticsRegisteredFITS INTERFACE $<INSTALL_INTERFACE:${package_dir}/Registration.cxx>)
  install(FILES Modules/IO/Formats/FITS/Registration.cxx DESTINATION ${package_dir} COMPONENT Development)
endif()

configure_package_config_file(CMake/ITKOpticsConfig.cmake.in package/ITKOpticsConfig.cmake
                              INSTALL_DESTINATION ${package_dir} NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file(package/ITKOpticsConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT ITKOpticsTargets NAMESPACE ITKOptics:: DESTINATION ${package_dir} COMPONENT Development)
install(FILES ${PROJECT_BINARY_DIR}/package/ITKOpticsConfig.cmake ${PROJECT_BINARY_DIR}/package/ITKOpticsConfigVersion.cmake
              CMake/ITKOpticsRuntime.cmake
        DESTINATION ${package_dir} COMPONENT Development)

if(PROJECT_IS_TOP_LEVEL)
  set(platform ${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME ITKOptics-${platform})
  set(CPACK_ARCHIVE_COMPONENT_INSTALL ON)
  set(CPACK_COMPONENT_INCLUDE_TOPLEVEL_DIRECTORY ON)
  set(CPACK_ARCHIVE_PACKAGE_FILE_NAME ITKOptics-${platform})
  set(CPACK_ARCHIVE_SLICER_FILE_NAME ITKOptics-Slicer-${platform})
  set(CPACK_SOURCE_IGNORE_FILES /\\.git/ /build[^/]*/)
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
  cpack_add_component(Runtime GROUP Package)
  cpack_add_component(Development GROUP Package)
endif()
