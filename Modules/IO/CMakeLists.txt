add_library(
  ITKOpticsIO STATIC
  BlurFile.cxx
  BmpDecoder.cxx
  BurstReader.cxx
  Channels.cxx
  Decode.cxx
  EnviDecoder.cxx
  ExportParameters.cxx
  FileList.cxx
  FilePattern.cxx
  ImageReader.cxx
  ImageWriter.cxx
  Inflate.cxx
  IsetLens.cxx
  IsetScene.cxx
  ItkDecoder.cxx
  JpegDecoder.cxx
  LayoutWriters.cxx
  LensExport.cxx
  LensFile.cxx
  LensJson.cxx
  MatFile.cxx
  NiftiSamples.cxx
  NrrdListHeader.cxx
  NumberText.cxx
  PendingFile.cxx
  PixelMemory.cxx
  PngFile.cxx
  PsfText.cxx
  Raster.cxx
  ReadLog.cxx
  SceneNotes.cxx
  SerDecoder.cxx
  TextFile.cxx
  TextHeader.cxx
  TiffDecoder.cxx
  TransformFile.cxx)
target_include_directories(ITKOpticsIO PUBLIC ..)
target_include_directories(ITKOpticsIO SYSTEM PRIVATE ${MATIO_INCLUDE_DIR})
target_link_libraries(
  ITKOpticsIO
  PUBLIC ITKOptics ITKOpticsFITS
  PRIVATE TIFF::TIFF JPEG::JPEG nlohmann_json::nlohmann_json ${MATIO_LIBRARY} ${ITKNIFTI_LIBRARIES} ${ITKZLIB_LIBRARIES})
foreach(module IN LISTS ITKOptics_ITK_IO_MODULES)
  target_link_libraries(ITKOpticsIO PRIVATE ${${module}_LIBRARIES})
endforeach()
