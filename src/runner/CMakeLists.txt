modproof_layer(runner USES protocol PRIVATE modproof_boost EXCLUDE guard/put_back_main.cpp)

if(LINUX)
  add_executable(modproof-put-back guard/put_back_main.cpp)
  target_link_libraries(modproof-put-back PRIVATE modproof_runner)
  set_target_properties(modproof-put-back PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${MODPROOF_TOOLS_DIR}")
endif()
