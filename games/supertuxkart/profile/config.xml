<?xml version="1.0"?>
<stkconfig version="8">
  <!-- 2 is "not allowed": the game neither asks nor connects. -->
  <enable_internet value="2"/>
  <Video old_driver_popup="false"/>
</stkconfig>
