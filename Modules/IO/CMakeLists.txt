add_library(
  ITKOpticsReader ${ITKOptics_LIBRARY_TYPE}
  Support/ByteSource.cxx
  Image/Channels.cxx
  Formats/BmpDecoder.cxx
  Formats/EnviDecoder.cxx
  Formats/ItkDecoder.cxx
  Formats/JpegDecoder.cxx
  Formats/NetpbmDecoder.cxx
  Formats/NiftiSamples.cxx
  Image/Open.cxx
  Formats/RawDecoder.cxx
  Formats/SerDecoder.cxx
  Formats/Descriptions.cxx
  Image/FileList.cxx
  Support/Inflate.cxx
  Formats/NpyFile.cxx
  Formats/NrrdListHeader.cxx
  Support/NumberText.cxx
  Image/PixelMemory.cxx
  Formats/PlainSamples.cxx
  Formats/PngFile.cxx
  Image/Raster.cxx
  Support/ReadLog.cxx
  Image/Conversion.cxx
  Image/FrameSource.cxx
  Image/itkOpticsImageFile.cxx
  Formats/SampleCoding.cxx
  Image/SceneNotes.cxx
  Support/TextFile.cxx
  Formats/TextHeader.cxx
  Formats/Tiff/ImageJStack.cxx
  Formats/Tiff/MicroscopeStack.cxx
  Formats/Tiff/OmeStack.cxx
  Formats/Tiff/OmeXml.cxx
  Formats/Tiff/TiffDecoder.cxx
  Formats/Tiff/TiffFile.cxx
  Formats/Tiff/TiffPage.cxx
  Formats/Tiff/TiffPages.cxx
  Formats/Tiff/TiffStack.cxx)
add_library(ITKOptics::Reader ALIAS ITKOpticsReader)
itkoptics_use_itk(ITKOpticsReader Image)
target_include_directories(ITKOpticsReader PRIVATE ..)
target_compile_options(ITKOpticsReader PRIVATE $<$<CONFIG:>:-O3>)
target_link_libraries(
  ITKOpticsReader
  PUBLIC ITKOptics
  PRIVATE ITKOpticsFITS ${ITKIOMeta_LIBRARIES} ${ITKIONIFTI_LIBRARIES} ${ITKIONRRD_LIBRARIES} ${ITKNIFTI_LIBRARIES}
          ${ITKPNG_LIBRARIES} ${ITKZLIB_LIBRARIES})
# Not their targets, which a static library's users would have to find too. A static libtiff needs its codecs named.
target_include_directories(ITKOpticsReader SYSTEM PRIVATE ${TIFF_INCLUDE_DIRS} ${JPEG_INCLUDE_DIRS})
target_link_libraries(ITKOpticsReader PRIVATE ${TIFF_LIBRARIES} ${JPEG_LIBRARIES} ${ITKOptics_TIFF_CODECS})
if(itk-module)
  target_link_libraries(ITKOpticsReader PRIVATE ${ITKExpat_LIBRARIES})
else()
  set_property(TARGET ITKOpticsReader PROPERTY EXPORT_NAME Reader)
  target_include_directories(ITKOpticsReader SYSTEM PRIVATE ${EXPAT_INCLUDE_DIRS})
  target_link_libraries(ITKOpticsReader PRIVATE ${EXPAT_LIBRARIES})
endif()
if(MATIO_LIBRARY AND MATIO_INCLUDE_DIR)
  target_sources(ITKOpticsReader PRIVATE Optics/IsetScene.cxx Formats/MatFile.cxx)
  target_compile_definitions(ITKOpticsReader PRIVATE ITK_OPTICS_HAS_MATIO)
  target_include_directories(ITKOpticsReader SYSTEM PRIVATE ${MATIO_INCLUDE_DIR})
  target_link_libraries(ITKOpticsReader PRIVATE ${MATIO_LIBRARY})
endif()

if(NOT ITKOptics_BUILD_PROGRAM)
  return()
endif()

# What only the program reads and writes.
add_library(
  ITKOpticsIO STATIC
  Optics/BlurFile.cxx
  Image/BurstReader.cxx
  Optics/ExportParameters.cxx
  Image/FilePattern.cxx
  Image/ImageReader.cxx
  Image/ImageWriter.cxx
  Optics/IsetLens.cxx
  Formats/LayoutWriters.cxx
  Optics/LensExport.cxx
  Optics/LensFile.cxx
  Optics/LensJson.cxx
  Support/PendingFile.cxx
  Optics/PsfText.cxx
  Optics/TransformFile.cxx)
target_include_directories(ITKOpticsIO PUBLIC ..)
target_include_directories(ITKOpticsIO SYSTEM PRIVATE ${MATIO_INCLUDE_DIR})
target_link_libraries(
  ITKOpticsIO
  PUBLIC ITKOpticsReader ITKOpticsFITS
  PRIVATE TIFF::TIFF nlohmann_json::nlohmann_json ${MATIO_LIBRARY} ${ITKNIFTI_LIBRARIES} ${ITKZLIB_LIBRARIES})
foreach(module IN LISTS ITKOptics_ITK_IO_MODULES)
  target_link_libraries(ITKOpticsIO PRIVATE ${${module}_LIBRARIES})
endforeach()
