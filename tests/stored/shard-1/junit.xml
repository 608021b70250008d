<?xml version="1.0" encoding="utf-8"?>
<testsuites name="modproof" tests="2" failures="1" errors="0" time="0.335">
  <testsuite name="verdicts" tests="2" failures="1" errors="0" time="0.019" skipped="0">
    <testcase name="passes" classname="verdicts" time="0.010"/>
    <testcase name="fails_a_check" classname="verdicts" time="0.009">
      <failure message="value answer: expected less than 7, got 42" type="fail">value answer: expected less than 7, got 42
log /never said/: expected at least 1, got 0</failure>
      <system-out>[modproof] attached to luanti (pid 17310)
[modproof] test host ON
         __.               __.                 __.  
  _____ |__| ____   _____ /  |_  _____  _____ /  |_ 
 /     \|  |/    \ /  __ \    _\/  __ \/   __&gt;    _\
|  Y Y  \  |   |  \   ___/|  | |   ___/\___  \|  |  
|__|_|  /  |___|  /\______&gt;  |  \______&gt;_____/|  |  
      \/ \/     \/         \/                  \/   
2024-06-03 12:00:01: ACTION[Main]: World at [/stored/tmp/modproof-sbx.U2KGqQ/home/world]
2024-06-03 12:00:01: ACTION[Main]: Server for gameid=&quot;minetest_game&quot; listening on 127.0.0.1:17592.
[modproof] 1 mod(s) loaded</system-out>
    </testcase>
  </testsuite>
</testsuites>
