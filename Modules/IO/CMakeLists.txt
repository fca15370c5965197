add_library(
  ITKOpticsReader ${ITKOptics_LIBRARY_TYPE}
  Formats/BmpDecoder.cxx
  Formats/Descriptions.cxx
  Formats/Encoders.cxx
  Formats/EnviDecoder.cxx
  Formats/HoloDecoder.cxx
  Formats/ItkDecoder.cxx
  Formats/JpegDecoder.cxx
  Formats/NetpbmDecoder.cxx
  Formats/NiftiDecoder.cxx
  Formats/NpyFile.cxx
  Formats/NrrdListHeader.cxx
  Formats/PlainSamples.cxx
  Formats/PngFile.cxx
  Formats/RawDecoder.cxx
  Formats/SampleCoding.cxx
  Formats/Scanner/BidsSidecar.cxx
  Formats/Scanner/DicomSeries.cxx
  Formats/SerDecoder.cxx
  Formats/StoredNotes.cxx
  Formats/TextHeader.cxx
  Formats/Tiff/GeoTiff.cxx
  Formats/Tiff/ImageJStack.cxx
  Formats/Tiff/MicroscopeStack.cxx
  Formats/Tiff/OmeStack.cxx
  Formats/Tiff/OmeXml.cxx
  Formats/Tiff/TiffDecoder.cxx
  Formats/Tiff/TiffEncoder.cxx
  Formats/Tiff/TiffFile.cxx
  Formats/Tiff/TiffPage.cxx
  Formats/Tiff/TiffPages.cxx
  Formats/Tiff/TiffStack.cxx
  Formats/Video/VideoDecoder.cxx
  Image/Channels.cxx
  Image/Conversion.cxx
  Image/FileList.cxx
  Image/FilePattern.cxx
  Image/FrameSource.cxx
  Image/Open.cxx
  Image/Raster.cxx
  Image/SeriesFile.cxx
  Image/UnreadFormats.cxx
  Image/itkOpticsImageFile.cxx
  Image/itkOpticsSeriesWriter.cxx
  Live/FrameQueue.cxx
  Live/GenICamGrabber.cxx
  Live/GrowingSeries.cxx
  Live/Recorder.cxx
  Live/itkOpticsGenICamSource.cxx
  Live/itkOpticsLiveSource.cxx
  Live/itkOpticsReplaySource.cxx
  Optics/BlurFile.cxx
  Optics/ExportParameters.cxx
  Optics/JsonNode.cxx
  Optics/LensExport.cxx
  Optics/LensFile.cxx
  Optics/LensJson.cxx
  Optics/PsfText.cxx
  Optics/itkOpticsLensFile.cxx
  Optics/itkOpticsSensorFile.cxx
  Support/ByteSource.cxx
  Support/Inflate.cxx
  Support/NumberText.cxx
  Support/PendingFile.cxx
  Support/ReadLog.cxx
  Support/TextFile.cxx)
add_library(ITKOptics::Reader ALIAS ITKOpticsReader)
itkoptics_use_itk(ITKOpticsReader Image Live Optics)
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
target_include_directories(ITKOpticsReader SYSTEM PRIVATE ${JSON_INCLUDE_DIR})
if(MATIO_LIBRARY AND MATIO_INCLUDE_DIR)
  target_sources(ITKOpticsReader PRIVATE Formats/MatDecoder.cxx Formats/MatFile.cxx Formats/MatWriter.cxx
                                         Optics/IsetBlur.cxx Optics/IsetLens.cxx Optics/IsetScene.cxx)
  target_include_directories(ITKOpticsReader SYSTEM PRIVATE ${MATIO_INCLUDE_DIR})
  target_link_libraries(ITKOpticsReader PRIVATE ${MATIO_LIBRARY})
else()
  target_sources(ITKOpticsReader PRIVATE Optics/WithoutMatio.cxx)
endif()

if(HDF5_INCLUDE_FOLDER AND HDF5_C_LIBRARY_FILE)
  target_sources(ITKOpticsReader PRIVATE Formats/Hdf5Decoder.cxx)
  target_include_directories(ITKOpticsReader SYSTEM PRIVATE ${HDF5_INCLUDE_FOLDER})
  target_link_libraries(ITKOpticsReader PRIVATE ${HDF5_C_LIBRARY_FILE})
else()
  target_sources(ITKOpticsReader PRIVATE Formats/WithoutHdf5.cxx)
endif()

itkoptics_add_plugin(ITKOpticsDicom Formats/Scanner/DicomFile.cxx)
target_include_directories(ITKOpticsDicom SYSTEM PRIVATE ${ITKGDCM_INCLUDE_DIRS})
target_compile_features(ITKOpticsDicom PRIVATE cxx_std_17)
target_link_libraries(ITKOpticsDicom PRIVATE ${ITKGDCM_LIBRARIES})
# Another GDCM in the process must not take the place of a static one of ours.
target_link_options(ITKOpticsDicom PRIVATE LINKER:--exclude-libs,ALL)
add_dependencies(ITKOpticsReader ITKOpticsDicom)

if(FFMPEG_LIBRARIES)
  itkoptics_add_plugin(ITKOpticsVideo Formats/Video/FfmpegReader.cxx Formats/Video/FfmpegSamples.cxx Formats/Video/FfmpegWriter.cxx)
  target_include_directories(ITKOpticsVideo SYSTEM PRIVATE ${FFMPEG_INCLUDE_DIR})
  target_link_libraries(ITKOpticsVideo PRIVATE ${FFMPEG_LIBRARIES})
endif()
if(TARGET PkgConfig::Aravis)
  itkoptics_add_plugin(ITKOpticsAravis Live/Aravis/CameraSetup.cxx Live/Aravis/CameraStream.cxx)
  # So that all of GLib's libraries are looked up as the plug-in's own, and come from one place, FFmpeg's.
  target_link_options(ITKOpticsAravis PRIVATE LINKER:--no-as-needed)
  target_link_libraries(ITKOpticsAravis PRIVATE PkgConfig::Aravis)
endif()
