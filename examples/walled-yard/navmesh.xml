<?xml version="1.0"?>
<navmesh>
  <vertices>
    <vertex x="-28" y="0" z="-28"/>
    <vertex x="-20" y="0" z="-28"/>
    <vertex x="-12" y="0" z="-28"/>
    <vertex x="-4" y="0" z="-28"/>
    <vertex x="4" y="0" z="-28"/>
    <vertex x="12" y="0" z="-28"/>
    <vertex x="20" y="0" z="-28"/>
    <vertex x="28" y="0" z="-28"/>
    <vertex x="-28" y="0" z="-20"/>
    <vertex x="-20" y="0" z="-20"/>
    <vertex x="-12" y="0" z="-20"/>
    <vertex x="-4" y="0" z="-20"/>
    <vertex x="4" y="0" z="-20"/>
    <vertex x="12" y="0" z="-20"/>
    <vertex x="20" y="0" z="-20"/>
    <vertex x="28" y="0" z="-20"/>
    <vertex x="-28" y="0" z="-12"/>
    <vertex x="-20" y="0" z="-12"/>
    <vertex x="-12" y="0" z="-12"/>
    <vertex x="-4" y="0" z="-12"/>
    <vertex x="4" y="0" z="-12"/>
    <vertex x="12" y="0" z="-12"/>
    <vertex x="20" y="0" z="-12"/>
    <vertex x="28" y="0" z="-12"/>
    <vertex x="-28" y="0" z="-4"/>
    <vertex x="-20" y="0" z="-4"/>
    <vertex x="-12" y="0" z="-4"/>
    <vertex x="-4" y="0" z="-4"/>
    <vertex x="4" y="0" z="-4"/>
    <vertex x="12" y="0" z="-4"/>
    <vertex x="20" y="0" z="-4"/>
    <vertex x="28" y="0" z="-4"/>
    <vertex x="-28" y="0" z="4"/>
    <vertex x="-20" y="0" z="4"/>
    <vertex x="-12" y="0" z="4"/>
    <vertex x="-4" y="0" z="4"/>
    <vertex x="4" y="0" z="4"/>
    <vertex x="12" y="0" z="4"/>
    <vertex x="20" y="0" z="4"/>
    <vertex x="28" y="0" z="4"/>
    <vertex x="-28" y="0" z="12"/>
    <vertex x="-20" y="0" z="12"/>
    <vertex x="-12" y="0" z="12"/>
    <vertex x="-4" y="0" z="12"/>
    <vertex x="4" y="0" z="12"/>
    <vertex x="12" y="0" z="12"/>
    <vertex x="20" y="0" z="12"/>
    <vertex x="28" y="0" z="12"/>
    <vertex x="-28" y="0" z="20"/>
    <vertex x="-20" y="0" z="20"/>
    <vertex x="-12" y="0" z="20"/>
    <vertex x="-4" y="0" z="20"/>
    <vertex x="4" y="0" z="20"/>
    <vertex x="12" y="0" z="20"/>
    <vertex x="20" y="0" z="20"/>
    <vertex x="28" y="0" z="20"/>
    <vertex x="-28" y="0" z="28"/>
    <vertex x="-20" y="0" z="28"/>
    <vertex x="-12" y="0" z="28"/>
    <vertex x="-4" y="0" z="28"/>
    <vertex x="4" y="0" z="28"/>
    <vertex x="12" y="0" z="28"/>
    <vertex x="20" y="0" z="28"/>
    <vertex x="28" y="0" z="28"/>
  </vertices>
  <faces>
    <face indices="0 1 9 8" adjacents="7 1"/>
    <face indices="1 2 10 9" adjacents="8 0 2"/>
    <face indices="2 3 11 10" adjacents="9 1 3"/>
    <face indices="3 4 12 11" adjacents="10 2 4"/>
    <face indices="4 5 13 12" adjacents="11 3 5"/>
    <face indices="5 6 14 13" adjacents="12 4 6"/>
    <face indices="6 7 15 14" adjacents="13 5"/>
    <face indices="8 9 17 16" adjacents="0 14 8"/>
    <face indices="9 10 18 17" adjacents="1 15 7 9"/>
    <face indices="10 11 19 18" adjacents="2 16 8 10"/>
    <face indices="11 12 20 19" adjacents="3 17 9 11"/>
    <face indices="12 13 21 20" adjacents="4 18 10 12"/>
    <face indices="13 14 22 21" adjacents="5 19 11 13"/>
    <face indices="14 15 23 22" adjacents="6 20 12"/>
    <face indices="16 17 25 24" adjacents="7 21 15"/>
    <face indices="17 18 26 25" adjacents="8 22 14 16"/>
    <face indices="18 19 27 26" adjacents="9 23 15 17"/>
    <face indices="19 20 28 27" adjacents="10 24 16 18"/>
    <face indices="20 21 29 28" adjacents="11 25 17 19"/>
    <face indices="21 22 30 29" adjacents="12 26 18 20"/>
    <face indices="22 23 31 30" adjacents="13 27 19"/>
    <face indices="24 25 33 32" adjacents="14 28 22"/>
    <face indices="25 26 34 33" adjacents="15 29 21 23"/>
    <face indices="26 27 35 34" adjacents="16 30 22 24"/>
    <face indices="27 28 36 35" adjacents="17 31 23 25"/>
    <face indices="28 29 37 36" adjacents="18 32 24 26"/>
    <face indices="29 30 38 37" adjacents="19 33 25 27"/>
    <face indices="30 31 39 38" adjacents="20 34 26"/>
    <face indices="32 33 41 40" adjacents="21 35 29"/>
    <face indices="33 34 42 41" adjacents="22 36 28 30"/>
    <face indices="34 35 43 42" adjacents="23 37 29 31"/>
    <face indices="35 36 44 43" adjacents="24 38 30 32"/>
    <face indices="36 37 45 44" adjacents="25 39 31 33"/>
    <face indices="37 38 46 45" adjacents="26 40 32 34"/>
    <face indices="38 39 47 46" adjacents="27 41 33"/>
    <face indices="40 41 49 48" adjacents="28 42 36"/>
    <face indices="41 42 50 49" adjacents="29 43 35 37"/>
    <face indices="42 43 51 50" adjacents="30 44 36 38"/>
    <face indices="43 44 52 51" adjacents="31 45 37 39"/>
    <face indices="44 45 53 52" adjacents="32 46 38 40"/>
    <face indices="45 46 54 53" adjacents="33 47 39 41"/>
    <face indices="46 47 55 54" adjacents="34 48 40"/>
    <face indices="48 49 57 56" adjacents="35 43"/>
    <face indices="49 50 58 57" adjacents="36 42 44"/>
    <face indices="50 51 59 58" adjacents="37 43 45"/>
    <face indices="51 52 60 59" adjacents="38 44 46"/>
    <face indices="52 53 61 60" adjacents="39 45 47"/>
    <face indices="53 54 62 61" adjacents="40 46 48"/>
    <face indices="54 55 63 62" adjacents="41 47"/>
  </faces>
</navmesh>
