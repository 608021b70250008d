<?xml version="1.0"?>
<!-- The game reads this file in place of its own, so every figure has to be here. All are those of version 1.4,
     but for the base mass: 700, not 350. -->
<characteristics>
  <characteristic name="base">
    <suspension stiffness="280" rest="0.3" travel="0.29" exp-spring-response="false" max-force="32000"/>
    <stability roll-influence="0.3" chassis-linear-damping="0.2" chassis-angular-damping="0"
               downward-impulse-factor="5" track-connection-accel="2" angular-factor="0.25 1.0 0.5"
               smooth-flying-impulse="250"/>
    <turn radius="0:2.0 10:7.5 25:15 45:30" time-full-steer="0:0.17 0.5:0.17 0.5:0.28 1.0:0.28"
          time-reset-steer="0.1"/>
    <engine power="950" max-speed="25" generic-max-speed="25" brake-factor="15" brake-time-increase="6"
            max-speed-reverse-ratio="0.65"/>
    <gear switch-ratio="0.2 0.45 0.7 1 1.25" power-increase="2.5 2.1 1.7 1.4 1.2"/>
    <mass value="700"/>
    <wheels damping-relaxation="35" damping-compression="15">
      <front-right position="0.38 0 0.6"/>
      <front-left position="-0.38 0 0.6"/>
      <rear-right position="0.38 0 -0.6"/>
      <rear-left position="-0.38 0 -0.6"/>
    </wheels>
    <friction kart-friction="0.0"/>
    <skid increase="1.05" decrease="0.95" max="2.5" time-till-max="0.5" visual="1.25" visual-time="0.7"
          revert-visual-time="0.7" min-speed="10" time-till-bonus="1.0 3.0" bonus-speed="4.5 6.5"
          bonus-time="3.0 4.0" bonus-force="250 350" physical-jump-time="0" graphical-jump-time="0.4"
          post-skid-rotate-factor="1" reduce-turn-min="0.2" reduce-turn-max="0.8" enabled="true"/>
    <camera distance="1.0" forward-up-angle="0" forward-smoothing="true" backward-up-angle="5"/>
    <jump animation-time="0.5"/>
    <lean max="12.0" speed="12.0"/>
    <anvil duration="2.0" weight="150" speed-factor="0.2"/>
    <parachute friction="5.0" duration="3" duration-other="2.5" duration-rank-mult="1.5"
               duration-speed-mult="1.35" lbound-fraction="0.5" ubound-fraction="0.3" max-speed="30"/>
    <bubblegum duration="1" speed-fraction="0.3" torque="500" fade-in-time="0.01" shield-duration="10.0"/>
    <zipper duration="3.5" force="250.0" speed-gain="4.5" max-speed-increase="15" fade-out-time="1.0"/>
    <swatter duration="10" distance="9" squash-duration="5" squash-slowdown="0.5"/>
    <plunger band-max-length="50" band-force="1500" band-duration="1" band-speed-increase="7"
             band-fade-out-time="3" in-face-time="4.5"/>
    <startup time="0.3 0.5" boost="8 4"/>
    <rescue vert-offset="0.0" duration="1.2" height="2"/>
    <explosion duration="1.5" radius="6" invulnerability-time="7"/>
    <nitro engine-force="300" engine-mult="1.2" consumption="1" small-container="1" big-container="3"
           max-speed-increase="5" duration="1" fade-out-time="2.4" max="20"/>
    <slipstream base-speed="20" length="8" width="4" inner-factor="0.5" min-collect-time="2.5"
                max-collect-time="8" add-power="300" min-speed="8" max-speed-increase="3" duration-factor="1"
                fade-out-time="2"/>
  </characteristic>
  <difficulties>
    <characteristic name="easy">
      <engine power="*0.7" max-speed="*0.6" generic-max-speed="*0.6"/>
      <plunger in-face-time="3"/>
    </characteristic>
    <characteristic name="medium">
      <engine power="*0.83" max-speed="*0.8" generic-max-speed="*0.8"/>
      <plunger in-face-time="4"/>
    </characteristic>
    <characteristic name="hard">
      <engine power="*0.92" max-speed="*0.92" generic-max-speed="*0.92"/>
    </characteristic>
    <characteristic name="best"/>
  </difficulties>
  <kart-types>
    <characteristic name="light">
      <turn radius="0:2.0 10:7.5 25:15 45:30"/>
      <engine power="*0.8" max-speed="*0.95" brake-factor="*1" max-speed-reverse-ratio="*0.8"/>
      <gear switch-ratio="0.1 0.25 0.45 0.7 1.0 4.0" power-increase="2.8 2.3 1.9 1.5 1.25 1.0"/>
      <mass value="*0.6"/>
      <startup boost="*1 *1"/>
      <explosion time="*1" radius="*1"/>
      <nitro engine-force="*0.6" max-speed-increase="*0.9" duration="*1"/>
      <slipstream length="*0.9" collect-time="*0.9" duration-factor="*1" fade-out-time="*1"/>
    </characteristic>
    <characteristic name="medium">
      <turn radius="0:2.3 10:8.625 25:17.25 45:34.5"/>
      <engine power="*0.875" max-speed="*1" brake-factor="*0.8" max-speed-reverse-ratio="*0.75"/>
      <gear switch-ratio="0.1 0.25 0.45 0.7 1 4" power-increase="2.4 2 1.7 1.4 1.2 1"/>
      <mass value="*0.75"/>
      <startup boost="*0.8 *0.8"/>
      <explosion time="*0.8" radius="*0.8"/>
      <nitro engine-force="*0.75" consumption="*1.25"/>
      <slipstream duration-factor="*0.8" fade-out-time="*1"/>
    </characteristic>
    <characteristic name="heavy">
      <turn radius="0:2.6 10:9.75 25:19.5 45:39"/>
      <engine power="*1" max-speed="*1.05" brake-factor="*0.6" max-speed-reverse-ratio="*0.7"/>
      <gear switch-ratio="0.1 0.25 0.45 0.7 1 4" power-increase="2 1.7 1.5 1.3 1.15 1"/>
      <mass value="*1"/>
      <startup boost="*0.6 *0.6"/>
      <explosion time="*0.6" radius="*0.6"/>
      <nitro engine-force="*1" consumption="*1.67" max-speed-increase="*1.1"/>
      <slipstream length="*1.1" collect-time="*1.1" duration-factor="*0.6" fade-out-time="*1"/>
    </characteristic>
  </kart-types>
  <player-characteristics>
    <characteristic name="normal"/>
    <characteristic name="handicap">
      <engine power="*0.9" max-speed="*0.9" brake-factor="*0.8" brake-time-increase="*0.85"
              max-speed-reverse-ratio="*0.8"/>
      <skid time-till-bonus="*1.2 *1.0" bonus-speed="*0.9 *0.8" bonus-force="*0.9 *0.9"/>
      <bubblegum duration="*1.5" torque="*1.5"/>
      <zipper force="*0.8" speed-gain="*0.8" max-speed-increase="*0.8"/>
      <swatter duration="*0.8" squash-duration="*1.3"/>
      <plunger band-max-length="*0.8" band-speed-increase="*0.8" in-face-time="*1.3"/>
      <startup time="*0.8 *0.8" boost="*0.8 *0.8"/>
      <rescue duration="*1.5"/>
      <nitro engine-force="*0.8" max-speed-increase="*0.9" max="*0.8"/>
      <slipstream min-collect-time="*1.2" add-power="*0.9" max-speed-increase="*0.9" duration-factor="*0.9"/>
    </characteristic>
  </player-characteristics>
</characteristics>
