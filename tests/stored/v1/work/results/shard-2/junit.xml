<?xml version="1.0" encoding="utf-8"?>
<testsuites name="modproof" tests="2" failures="1" errors="0" time="0.492">
  <testsuite name="sharded" tests="2" failures="1" errors="0" time="0.005" skipped="1">
    <testcase name="fails" classname="sharded" time="0.005">
      <failure message="value bell.pitch: expected 441, got 440" type="fail">value bell.pitch: expected 441, got 440</failure>
      <system-out>[modproof] attached to luanti (pid 17041)
[modproof] test host ON
         __.               __.                 __.  
  _____ |__| ____   _____ /  |_  _____  _____ /  |_ 
 /     \|  |/    \ /  __ \    _\/  __ \/   __&gt;    _\
|  Y Y  \  |   |  \   ___/|  | |   ___/\___  \|  |  
|__|_|  /  |___|  /\______&gt;  |  \______&gt;_____/|  |  
      \/ \/     \/         \/                  \/   
2024-06-03 12:00:01: ACTION[Main]: World at [/stored/temp/modproof-sbx.uLHzFw/home/world]
2024-06-03 12:00:01: ACTION[Main]: Server for gameid=&quot;minetest_game&quot; listening on 127.0.0.1:23399.
[modproof] 1 mod(s) loaded</system-out>
    </testcase>
    <testcase name="skipped" classname="sharded" time="0.000">
      <skipped message="not cast yet" type="skipped">not cast yet</skipped>
    </testcase>
  </testsuite>
</testsuites>
