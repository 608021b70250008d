<?xml version="1.0"?>
<players version="1">
  <current player="tester"/>
  <player name="tester" guest="false" use-frequency="1" icon-filename="" unique-id="1">
    <story-mode first-time="false"/>
  </player>
</players>
