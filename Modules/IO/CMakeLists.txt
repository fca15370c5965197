add_library(
  ITKOpticsReader ${ITKOptics_LIBRARY_TYPE}
  ByteSource.cxx
  Channels.cxx
  Decoders/BmpDecoder.cxx
  Decoders/EnviDecoder.cxx
  Decoders/ItkDecoder.cxx
  Decoders/JpegDecoder.cxx
  Decoders/NetpbmDecoder.cxx
  Decoders/NiftiSamples.cxx
  Decoders/Open.cxx
  Decoders/RawDecoder.cxx
  Decoders/SerDecoder.cxx
  Descriptions.cxx
  FileList.cxx
  Inflate.cxx
  NpyFile.cxx
  NrrdListHeader.cxx
  NumberText.cxx
  PixelMemory.cxx
  PlainSamples.cxx
  PngFile.cxx
  Raster.cxx
  ReadLog.cxx
  Reader/Conversion.cxx
  Reader/FrameSource.cxx
  Reader/itkOpticsImageFile.cxx
  SampleCoding.cxx
  SceneNotes.cxx
  TextFile.cxx
  TextHeader.cxx
  Tiff/ImageJStack.cxx
  Tiff/MicroscopeStack.cxx
  Tiff/OmeStack.cxx
  Tiff/OmeXml.cxx
  Tiff/TiffDecoder.cxx
  Tiff/TiffFile.cxx
  Tiff/TiffPage.cxx
  Tiff/TiffPages.cxx
  Tiff/TiffStack.cxx)
add_library(ITKOptics::Reader ALIAS ITKOpticsReader)
itkoptics_use_itk(ITKOpticsReader Reader)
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
  target_sources(ITKOpticsReader PRIVATE IsetScene.cxx MatFile.cxx)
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
  BlurFile.cxx
  BurstReader.cxx
  ExportParameters.cxx
  FilePattern.cxx
  ImageReader.cxx
  ImageWriter.cxx
  IsetLens.cxx
  LayoutWriters.cxx
  LensExport.cxx
  LensFile.cxx
  LensJson.cxx
  PendingFile.cxx
  PsfText.cxx
  TransformFile.cxx)
target_include_directories(ITKOpticsIO PUBLIC ..)
target_include_directories(ITKOpticsIO SYSTEM PRIVATE ${MATIO_INCLUDE_DIR})
target_link_libraries(
  ITKOpticsIO
  PUBLIC ITKOpticsReader ITKOpticsFITS
  PRIVATE TIFF::TIFF nlohmann_json::nlohmann_json ${MATIO_LIBRARY} ${ITKNIFTI_LIBRARIES} ${ITKZLIB_LIBRARIES})
foreach(module IN LISTS ITKOptics_ITK_IO_MODULES)
  target_link_libraries(ITKOpticsIO PRIVATE ${${module}_LIBRARIES})
endforeach()
