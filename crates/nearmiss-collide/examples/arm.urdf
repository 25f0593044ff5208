<?xml version="1.0"?>
<!-- An arm of four joints. With all at 0 it stands straight up, 1.18 m tall. -->
<robot name="arm">
  <link name="base">
    <collision><origin xyz="0 0 0.1"/><geometry><cylinder radius="0.1" length="0.2"/></geometry></collision>
  </link>
  <link name="turret">
    <collision><origin xyz="0 0 0.08"/><geometry><sphere radius="0.08"/></geometry></collision>
  </link>
  <link name="upper_arm">
    <collision><origin xyz="0 0 0.22"/><geometry><box size="0.06 0.06 0.4"/></geometry></collision>
  </link>
  <link name="forearm">
    <collision><origin xyz="0 0 0.17"/><geometry><box size="0.05 0.05 0.3"/></geometry></collision>
  </link>
  <link name="hand">
    <collision><origin xyz="0 0 0.07"/><geometry><box size="0.04 0.1 0.1"/></geometry></collision>
  </link>
  <joint name="waist" type="revolute">
    <parent link="base"/><child link="turret"/><origin xyz="0 0 0.2"/><axis xyz="0 0 1"/>
    <limit lower="-3" upper="3" effort="50" velocity="2"/>
  </joint>
  <joint name="shoulder" type="revolute">
    <parent link="turret"/><child link="upper_arm"/><origin xyz="0 0 0.08"/><axis xyz="0 1 0"/>
    <limit lower="-2" upper="2" effort="50" velocity="2"/>
  </joint>
  <joint name="elbow" type="revolute">
    <parent link="upper_arm"/><child link="forearm"/><origin xyz="0 0 0.44"/><axis xyz="0 1 0"/>
    <limit lower="-2.8" upper="2.8" effort="50" velocity="2"/>
  </joint>
  <joint name="wrist" type="revolute">
    <parent link="forearm"/><child link="hand"/><origin xyz="0 0 0.34"/><axis xyz="0 1 0"/>
    <limit lower="-2" upper="2" effort="50" velocity="2"/>
  </joint>
</robot>
