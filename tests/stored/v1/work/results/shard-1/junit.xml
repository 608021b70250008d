<?xml version="1.0" encoding="utf-8"?>
<testsuites name="modproof" tests="2" failures="0" errors="1" time="0.470">
  <testsuite name="sharded" tests="2" failures="0" errors="1" time="0.066" skipped="0">
    <testcase name="builds" classname="sharded" time="0.053"/>
    <testcase name="errs" classname="sharded" time="0.013">
      <error message="step 1 (read): unknown value path &quot;belfry.height&quot;: there is no global &quot;belfry&quot; (the command vars lists them)" type="error">step 1 (read): unknown value path &quot;belfry.height&quot;: there is no global &quot;belfry&quot; (the command vars lists them)</error>
      <system-out>[modproof] attached to luanti (pid 17024)
[modproof] test host ON
         __.               __.                 __.  
  _____ |__| ____   _____ /  |_  _____  _____ /  |_ 
 /     \|  |/    \ /  __ \    _\/  __ \/   __&gt;    _\
|  Y Y  \  |   |  \   ___/|  | |   ___/\___  \|  |  
|__|_|  /  |___|  /\______&gt;  |  \______&gt;_____/|  |  
      \/ \/     \/         \/                  \/   
2024-06-03 12:00:01: ACTION[Main]: World at [/stored/temp/modproof-sbx.SSdzzs/home/world]
2024-06-03 12:00:01: ACTION[Main]: Server for gameid=&quot;minetest_game&quot; listening on 127.0.0.1:14363.
[modproof] 1 mod(s) loaded</system-out>
    </testcase>
  </testsuite>
</testsuites>
