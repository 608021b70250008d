modproof_layer(steps USES pack sdk)
