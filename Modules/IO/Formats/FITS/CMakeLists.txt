add_library(ITKOpticsFITS ${ITKOptics_LIBRARY_TYPE} FitsFile.cxx itkFITSImageIO.cxx itkFITSImageIOFactory.cxx
                          ../../../../filters/Core/detail/SystemLinux.cxx)
itkoptics_use_itk(ITKOpticsFITS . ../../../../filters/Core)
target_include_directories(ITKOpticsFITS PRIVATE ../../../../filters)
target_include_directories(ITKOpticsFITS SYSTEM PRIVATE ${CFITSIO_INCLUDE_DIR})
target_link_libraries(ITKOpticsFITS PUBLIC ${ITKIOImageBase_LIBRARIES} ${ITKCommon_LIBRARIES}
                      PRIVATE ${CFITSIO_LIBRARY} ${ITKZLIB_LIBRARIES} ${CMAKE_DL_LIBS} ${CMAKE_THREAD_LIBS_INIT})

# The same, registered with ITK's factory.
add_library(ITKOpticsRegisteredFITS INTERFACE)
add_library(ITKOptics::FITS ALIAS ITKOpticsRegisteredFITS)
set_property(TARGET ITKOpticsRegisteredFITS PROPERTY EXPORT_NAME FITS)
target_sources(ITKOpticsRegisteredFITS INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/Registration.cxx>)
target_link_libraries(ITKOpticsRegisteredFITS INTERFACE ITKOpticsFITS)
