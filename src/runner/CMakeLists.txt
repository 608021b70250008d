modproof_layer(runner USES protocol PRIVATE modproof_boost)
