modproof_layer(protocol USES os nlohmann PRIVATE modproof_boost)
