<?xml version="1.0" encoding="utf-8"?>
<testsuites name="modproof" tests="1" failures="0" errors="1" time="0.000">
  <testsuite name="stuck" tests="1" failures="0" errors="1" time="0.000" skipped="0">
    <testcase name="stuck" classname="stuck" time="0.000">
      <error message="the run ended before this test did" type="not_run">the run ended before this test did</error>
    </testcase>
  </testsuite>
</testsuites>
