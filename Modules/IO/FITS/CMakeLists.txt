add_library(ITKOpticsFITS SHARED FitsFile.cxx itkFITSImageIO.cxx itkFITSImageIOFactory.cxx)
target_include_directories(ITKOpticsFITS PUBLIC . PRIVATE ../../../filters)
target_include_directories(ITKOpticsFITS SYSTEM PUBLIC ${ITK_INCLUDE_DIRS} PRIVATE ${CFITSIO_INCLUDE_DIR})
target_link_directories(ITKOpticsFITS PUBLIC ${ITK_LIBRARY_DIRS})
target_link_libraries(ITKOpticsFITS PUBLIC ${ITKIOImageBase_LIBRARIES} ${ITKCommon_LIBRARIES}
                      PRIVATE ${CFITSIO_LIBRARY} ${ITKZLIB_LIBRARIES})

# The same, registered with ITK's factory.
add_library(ITKOpticsRegisteredFITS INTERFACE)
add_library(ITKOptics::FITS ALIAS ITKOpticsRegisteredFITS)
target_sources(ITKOpticsRegisteredFITS INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/Registration.cxx)
target_link_libraries(ITKOpticsRegisteredFITS INTERFACE ITKOpticsFITS)
