add_library(
  ITKOpticsIO STATIC
  BmpDecoder.cxx
  BurstReader.cxx
  Channels.cxx
  Decode.cxx
  FileList.cxx
  ImageReader.cxx
  ImageWriter.cxx
  ItkDecoder.cxx
  JpegDecoder.cxx
  LayoutWriters.cxx
  NiftiSamples.cxx
  NrrdListHeader.cxx
  PendingFile.cxx
  Raster.cxx
  SerDecoder.cxx
  TextFile.cxx
  TextHeader.cxx
  TiffDecoder.cxx
  TransformFile.cxx)
target_include_directories(ITKOpticsIO PUBLIC ..)
target_link_libraries(ITKOpticsIO PUBLIC ITKOptics ITKOpticsFITS PRIVATE TIFF::TIFF JPEG::JPEG ${ITKNIFTI_LIBRARIES} ${ITKZLIB_LIBRARIES})
foreach(module IN LISTS ITKOptics_ITK_IO_MODULES)
  target_link_libraries(ITKOpticsIO PRIVATE ${${module}_LIBRARIES})
endforeach()
