add_executable(example-refocus-live RefocusLive.cxx)
target_link_libraries(example-refocus-live PRIVATE ITKOptics::ITKOptics)
add_test(NAME Example.RefocusLive COMMAND example-refocus-live)
