<?xml version="1.0"?>
<stkconfig version="8">
  <!-- 2 is "not allowed": the game neither asks nor connects. -->
  <enable_internet value="2"/>
  <!-- The game logs an error for each switch or list that is left out, which would trip a check for errors. -->
  <Video old_driver_popup="false" fullscreen="false" prev_fullscreen="false" remember_window_location="false"
         show_fps="false" show_story_mode_timer="false" show_speedrun_timer="false" force_legacy_device="false"
         split_screen_horizontally="true" enable_texture_compression="false" enable_glow="false"
         enable_bloom="false" enable_light_shaft="false" enable_dynamic_lights="false" enable_dof="false"
         hq_mipmap="false" vulkan_fullscreen_desktop="false"/>
  <!-- With vsync, which 1.5 has by default, the game would not sleep between its frames. -->
  <GFX swap-interval-vsync="0" animated-characters="true" motionblur_enabled="false" mlaa="false" ssao="false"
       light_scatter="true" pcss="false" Degraded_IBL="true"/>
  <server-bookmarks/>
  <address-history/>
  <ipv4-stun-servers/>
  <ipv6-stun-servers/>
  <num-karts-per-gamemode/>
</stkconfig>
