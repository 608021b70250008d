modproof_layer(protocol USES os nlohmann PRIVATE modproof_boost modproof_pcre2 modproof_utf8cpp)
