# They spend their time in the library, and compile faster this way.
add_compile_options(-O1)

add_executable(example-refocus-live RefocusLive.cxx)
target_link_libraries(example-refocus-live PRIVATE ITKOptics::ITKOptics)
add_test(NAME Example.RefocusLive COMMAND example-refocus-live)

add_executable(example-off-axis-cell OffAxisCell.cxx)
target_link_libraries(example-off-axis-cell PRIVATE ITKOptics::ITKOptics)
add_test(NAME Example.OffAxisCell COMMAND example-off-axis-cell)
set_tests_properties(Example.OffAxisCell PROPERTIES PASS_REGULAR_EXPRESSION "at -1(4\\.[7-9]|5\\.[0-2]).* (49[5-9]|50[0-4])")

add_executable(example-quadrature-live QuadratureLive.cxx)
target_link_libraries(example-quadrature-live PRIVATE ITKOptics::ITKOptics)
add_test(NAME Example.QuadratureLive COMMAND example-quadrature-live)
# 15 rad x 632.8 nm / (2 pi x 0.04)
set_tests_properties(Example.QuadratureLive PROPERTIES PASS_REGULAR_EXPRESSION "15 rad: 37\\.7[5-7]")

add_executable(example-camera-apertures CameraApertures.cxx)
target_link_libraries(example-camera-apertures PRIVATE ITKOptics::ITKOptics)
add_test(NAME Example.CameraApertures COMMAND example-camera-apertures)
# 100 cd/m^2 x pi / (4 x 16^2)
set_tests_properties(Example.CameraApertures PROPERTIES PASS_REGULAR_EXPRESSION "f/16: 0\\.30[5-7][0-9]* lux")

if(ITKOptics_BUILD_PROGRAM)
  add_executable(example-speckle-burst SpeckleBurst.cxx)
  target_link_libraries(example-speckle-burst PRIVATE ITKOptics::ITKOptics ITKOptics::FITS)
  add_test(NAME Example.SimulateBurst COMMAND $<TARGET_FILE:itk-optics> simulate burst burst.fits --size 160 --frames 40
                                              --diameter 0.98m --wavelength 705.8nm --scale 0.052 --r0 200mm)
  add_test(NAME Example.SpeckleBurst COMMAND example-speckle-burst burst.fits image.fits)
  set_tests_properties(Example.SimulateBurst PROPERTIES FIXTURES_SETUP burst)
  set_tests_properties(Example.SpeckleBurst PROPERTIES FIXTURES_REQUIRED burst PASS_REGULAR_EXPRESSION "r0 = (1[89]|2[01])[0-9]")
endif()

if(TARGET ITKOpticsAravis)
  add_executable(example-camera-live CameraLive.cxx)
  target_link_libraries(example-camera-live PRIVATE ITKOptics::Reader)
  add_dependencies(example-camera-live ITKOpticsAravis)
  add_test(NAME Example.CameraLive COMMAND example-camera-live Fake_1 camera.nrrd)
  set_tests_properties(Example.CameraLive PROPERTIES PASS_REGULAR_EXPRESSION "10 frames recorded, 0 lost")
endif()
