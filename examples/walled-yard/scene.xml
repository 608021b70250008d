<?xml version="1.0"?>
<scene>
  <track model="yard.spm" x="0" y="0" z="0"/>
  <sun xyz="-40 100 -30" ambient="150 150 150"/>
  <sky-color rgb="140 180 230"/>
  <item x="0" y="0" z="0"/>
  <start x="0" y="0.2" z="-20" h="0"/>
  <start x="0" y="0.2" z="20" h="180"/>
  <start x="-20" y="0.2" z="0" h="90"/>
  <start x="20" y="0.2" z="0" h="-90"/>
  <item x="16" y="0" z="16"/>
  <item x="-16" y="0" z="-16"/>
</scene>
