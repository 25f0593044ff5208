<?xml version="1.0"?>
<robot name="a &amp; b"><!-- every other joint and shape -->
<link name="a"><collision><geometry><mesh filename="package://parts/a.obj" scale="1 -2 1e3"/></geometry></collision></link>
<link name="b"><collision><origin quat_xyzw="0 0 0 1"/><geometry><mesh filename="file://a.obj" scale="2"/></geometry></collision></link>
<link name="c"><collision><geometry><capsule radius="1e-3" length="1e30"/></geometry></collision></link>
<link name="d"><collision><geometry><drake:ellipsoid a="1" b="2" c="3"/></geometry></collision></link>
<link name="e"><collision><geometry><cone radius="1" length="0"/></geometry></collision></link>
<link name="f"/>
<joint name="p" type="planar"><parent link="a"/><child link="b"/><axis xyz="1 0 1e-300"/></joint>
<joint name="q" type="floating"><parent link="b"/><child link="c"/><origin xyz="1e50 0 0" rpy="1e300 0 0"/></joint>
<joint name="r" type="continuous"><parent link="c"/><child link="d"/></joint>
<joint name="s" type="prismatic"><parent link="c"/><child link="e"/><limit lower="-1e16" upper="1"/><mimic joint="r" multiplier="-2" offset="0.5"/></joint>
<joint name="t" type="fixed"><parent link="e"/><child link="f"/></joint>
</robot>
