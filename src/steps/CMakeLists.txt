modproof_layer(steps USES pack sdk)

# Each types/<name>_step.cpp and types/<name>_check.cpp defines a function of its own name, which these lists call.
foreach(kind step check)
  file(GLOB names CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/types" "types/*_${kind}.cpp")
  list(TRANSFORM names REPLACE "(.*)\\.cpp" "MODPROOF_TYPE(\\1)\n")
  string(JOIN "" lines ${names})
  file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/layers/steps/${kind}_types.inc" CONTENT "${lines}")
endforeach()
