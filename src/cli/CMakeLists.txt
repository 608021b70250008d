modproof_layer(cli USES runner PRIVATE modproof_CLI EXCLUDE main.cpp)

if(LINUX)
  add_executable(modproof main.cpp)
  target_link_libraries(modproof PRIVATE modproof_cli)
endif()
