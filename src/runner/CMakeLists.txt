modproof_layer(runner USES steps PRIVATE modproof_boost modproof_utf8cpp modproof_toml++)

# Joins files of report/page/ into one string literal.
function(modproof_page_text name)
  set(text "")
  foreach(file IN LISTS ARGN)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report/page/${file})
    file(READ report/page/${file} part)
    string(APPEND text "${part}")
  endforeach()
  file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/layers/runner/${name}.inc" CONTENT "R\"page(@text@)page\"\n" @ONLY)
endfunction()
modproof_page_text(page_style style.css)
modproof_page_text(page_script elements.js drawings.js pictures.js trace.js detail.js differences.js main.js)

modproof_tool(put-back guard/put_back_main.cpp modproof_runner)
