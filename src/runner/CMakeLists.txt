modproof_layer(runner USES steps PRIVATE modproof_boost modproof_utf8cpp modproof_toml++)
# The page's style sheet, as a string literal.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report/page.css)
file(READ report/page.css page_style)
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/layers/runner/page_style.inc" CONTENT "R\"css(@page_style@)css\"\n" @ONLY)
modproof_tool(put-back guard/put_back_main.cpp modproof_runner)
