modproof_layer(cli USES runner PRIVATE modproof_CLI modproof_boost)

# Where `init`'s workflows get modproof from: the repository that this is a clone of.
execute_process(COMMAND git remote get-url origin WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" OUTPUT_VARIABLE origin
                OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
set(repository "")
if(EXISTS "${PROJECT_SOURCE_DIR}/.git" AND origin MATCHES "github\\.com[:/]([A-Za-z0-9_.-]+/[A-Za-z0-9_.-]+)/?$")
  string(REGEX REPLACE "\\.git$" "" repository "${CMAKE_MATCH_1}")
endif()
target_compile_definitions(modproof_cli PRIVATE MODPROOF_REPOSITORY="${repository}")

set_source_files_properties(flags.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

modproof_program(modproof main.cpp modproof_cli)
foreach(service github gitlab forgejo)
  configure_file(workflows/${service}.yml "${MODPROOF_TOOLS_DIR}/workflows/${service}.yml" COPYONLY)
endforeach()
