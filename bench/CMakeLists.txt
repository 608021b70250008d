add_executable(round-trip round_trip_linux.cpp)
target_link_libraries(round-trip PRIVATE modproof_os)
set_target_properties(round-trip PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
