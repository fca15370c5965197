# What goes with the wrappers: the CUDA back end, the Python package itk_optics and the docstrings.
get_property(python_dir CACHE ITK_WRAP_PYTHON_ROOT_BINARY_DIR PROPERTY VALUE)
set(component COMPONENT ${WRAP_ITK_INSTALL_COMPONENT_IDENTIFIER}RuntimeLibraries)

file(GLOB_RECURSE headers ${Optics_SOURCE_DIR}/filters/itk*.h ${Optics_SOURCE_DIR}/Modules/IO/itk*.h)
file(GLOB modules CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/itk_optics/*)
list(FILTER modules EXCLUDE REGEX __pycache__)
set(hook ${CMAKE_CURRENT_LIST_DIR}/__init_optics__.py)
set(docstrings ${python_dir}/itk_optics/docstrings.json)
add_custom_command(
  OUTPUT ${docstrings}
  COMMAND ${CMAKE_COMMAND} -E make_directory ${python_dir}/itk_optics
  COMMAND ${CMAKE_COMMAND} -E copy ${modules} ${python_dir}/itk_optics
  COMMAND ${CMAKE_COMMAND} -E copy ${hook} ${python_dir}/itk
  COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_LIST_DIR}/docstrings.py ${docstrings} ${headers}
  DEPENDS ${CMAKE_CURRENT_LIST_DIR}/docstrings.py ${headers} ${hook} ${modules}
  COMMENT "Collecting the docstrings"
  VERBATIM)
add_custom_target(OpticsWheel ALL DEPENDS ${docstrings})
add_dependencies(OpticsWheel OpticsPython)
install(FILES ${docstrings} ${modules} DESTINATION ${PY_SITE_PACKAGES_PATH}/itk_optics ${component})
install(FILES ${hook} DESTINATION ${PY_SITE_PACKAGES_PATH}/itk ${component})

install(TARGETS ITKOpticsDicom LIBRARY DESTINATION ${PY_SITE_PACKAGES_PATH}/itk ${component})

if(TARGET ITKOpticsCuda)
  add_dependencies(OpticsWheel ITKOpticsCuda)
  install(TARGETS ITKOpticsCuda LIBRARY DESTINATION ${PY_SITE_PACKAGES_PATH}/itk ${component})
  # Where NVIDIA's wheels put cuFFT and cuBLAS, for CUDA 13 and for 12.
  foreach(folder cu13 cufft cublas)
    set_property(TARGET ITKOpticsCuda APPEND PROPERTY INSTALL_RPATH $ORIGIN/../nvidia/${folder}/lib)
  endforeach()
endif()

if(NOT SKBUILD)
  return()
endif()

# The wheel also has the program, beside the plug-ins that it opens, and the type stubs.
add_dependencies(OpticsWheel itk-optics)
target_link_options(itk-optics PRIVATE LINKER:--gc-sections)
set_property(TARGET OpticsPython itk-optics PROPERTY INSTALL_RPATH $ORIGIN/../itk_core.libs)
install(TARGETS itk-optics RUNTIME DESTINATION ${PY_SITE_PACKAGES_PATH}/itk ${component})
install(FILES ${CMAKE_CURRENT_LIST_DIR}/itk_optics_command.py DESTINATION ${PY_SITE_PACKAGES_PATH} ${component})
install(DIRECTORY ${ITKOptics_BUNDLED_LICENSES} DESTINATION ${SKBUILD_METADATA_DIR}/licenses ${component})

set(stubs ${PROJECT_BINARY_DIR}/__init__.pyi)
add_custom_command(
  TARGET OpticsWheel POST_BUILD
  COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_LIST_DIR}/stubs.py ${stubs} ${docstrings} ${python_dir}/itk
  COMMENT "Making the type stubs"
  VERBATIM)
file(WRITE ${PROJECT_BINARY_DIR}/py.typed "partial\n")
install(FILES ${stubs} ${PROJECT_BINARY_DIR}/py.typed DESTINATION ${PY_SITE_PACKAGES_PATH}/itk-stubs ${component})
