modproof_layer(pack USES protocol PRIVATE modproof_boost)
