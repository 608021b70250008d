// Preloaded before AddressSanitizer, as a game does not get the variable ASAN_OPTIONS.

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] const char* __asan_default_options() {
  return "verify_asan_link_order=0:detect_leaks=0:alloc_dealloc_mismatch=0:new_delete_type_mismatch=0:"
         "handle_segv=0:use_sigaltstack=0";
}

extern "C" void __asan_init();  // NOLINT(readability-identifier-naming)

// Other libraries call the host's hooks from their constructors, so this one is linked to run first.
[[gnu::constructor]] static void start_sanitizer() { __asan_init(); }
