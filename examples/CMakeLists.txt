add_executable(example-refocus-live RefocusLive.cxx)
target_link_libraries(example-refocus-live PRIVATE ITKOptics::ITKOptics)
add_test(NAME Example.RefocusLive COMMAND example-refocus-live)

add_executable(example-quadrature-live QuadratureLive.cxx)
target_link_libraries(example-quadrature-live PRIVATE ITKOptics::ITKOptics)
add_test(NAME Example.QuadratureLive COMMAND example-quadrature-live)
# 15 rad x 632.8 nm / (2 pi x 0.04)
set_tests_properties(Example.QuadratureLive PROPERTIES PASS_REGULAR_EXPRESSION "15 rad: 37\\.7[5-7]")
