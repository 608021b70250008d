<?xml version="1.0" encoding="utf-8"?>
<testsuites name="modproof" tests="2" failures="1" errors="0" time="0.380">
  <testsuite name="verdicts" tests="2" failures="1" errors="0" time="0.014" skipped="1">
    <testcase name="fails_a_step" classname="verdicts" time="0.014">
      <failure message="step 3 (wait): expected the event node.dig, got none when it timed out (the step&apos;s timeout_s is 1 s of game time)" type="fail">step 3 (wait): expected the event node.dig, got none when it timed out (the step&apos;s timeout_s is 1 s of game time)</failure>
      <system-out>[modproof] attached to luanti (pid 17332)
[modproof] test host ON
         __.               __.                 __.  
  _____ |__| ____   _____ /  |_  _____  _____ /  |_ 
 /     \|  |/    \ /  __ \    _\/  __ \/   __&gt;    _\
|  Y Y  \  |   |  \   ___/|  | |   ___/\___  \|  |  
|__|_|  /  |___|  /\______&gt;  |  \______&gt;_____/|  |  
      \/ \/     \/         \/                  \/   
2024-06-03 12:00:01: ACTION[Main]: World at [/stored/tmp/modproof-sbx.lfLDdt/home/world]
2024-06-03 12:00:01: ACTION[Main]: Server for gameid=&quot;minetest_game&quot; listening on 127.0.0.1:29902.
[modproof] 1 mod(s) loaded</system-out>
    </testcase>
    <testcase name="is_skipped" classname="verdicts" time="0.000">
      <skipped message="not today" type="skipped">not today</skipped>
    </testcase>
  </testsuite>
</testsuites>
