modproof_layer(cli USES runner PRIVATE modproof_CLI)
set_source_files_properties(flags.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

modproof_program(modproof main.cpp modproof_cli)
