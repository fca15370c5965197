itk_wrap_module(Optics)

# The only wrappers that ours derive from. A transform is taken by a typemap, which saves building ITKTransform's.
set(WRAPPER_LIBRARY_DEPENDS ITKCommon ITKIOImageBase)
set(WRAPPER_LIBRARY_LINK_LIBRARIES ${Optics_LIBRARIES} ${ITKCommon_LIBRARIES})
set(WRAPPER_LIBRARY_CXX_SOURCES itkPyOpticsBridge.cxx)
set(WRAPPER_SWIG_LIBRARY_FILES ${CMAKE_CURRENT_SOURCE_DIR}/itkOpticsTypemaps.i)
include_directories(${Optics_INCLUDE_DIRS} ${CMAKE_CURRENT_SOURCE_DIR})

include(Macros.cmake)

# Each submodule takes SWIG and the compiler twenty seconds before its first class. So there is one for each domain,
# which includes the .wrap files of its classes. Core comes last: its base class is wrapped for the types of the others.
set(WRAPPER_LIBRARY_SOURCE_DIR ${CMAKE_CURRENT_SOURCE_DIR}/Submodules)
set(WRAPPER_SUBMODULE_ORDER itkOpticsHolography itkOpticsPhase itkOpticsCamera itkOpticsSpeckle itkOpticsWorkflow
                            itkOpticsFITS itkOpticsCore)
itk_auto_load_submodules()

# ITK watches only the headers of a folder named include.
file(GLOB_RECURSE headers ${Optics_SOURCE_DIR}/filters/itk*.h ${Optics_SOURCE_DIR}/Modules/IO/itk*.h *.h)
foreach(xml IN LISTS CastXML_OUTPUT_FILES)
  add_custom_command(OUTPUT ${xml} APPEND DEPENDS ${headers})
endforeach()

string(APPEND ITK_WRAP_PYTHON_LIBRARY_IMPORTS "from itk_optics._module import complete as _complete\n_complete(globals())\n")
itk_end_wrap_module()

# The time is spent in the library. The wrappers compile several times faster this way.
set_property(TARGET OpticsPython PROPERTY INTERPROCEDURAL_OPTIMIZATION_RELEASE OFF)
target_compile_options(OpticsPython PRIVATE -O1 -ffunction-sections -fdata-sections)
# Another FFTW or CFITSIO in the process must not take the place of a static one of ours.
target_link_options(OpticsPython PRIVATE LINKER:--gc-sections LINKER:--exclude-libs,ALL)

# ITK's own build comes here after all modules. One against its build tree comes before the libraries exist.
if(TARGET ITKOptics)
  include(Package.cmake)
endif()
