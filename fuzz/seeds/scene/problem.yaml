world: {collision_objects: [{id: ball, header: {frame_id: base}, primitives: [{type: sphere, dimensions: [0.1]}]}]}
===
start_state: {joint_state: {name: [shoulder, slide], position: [0.5, 0]}}
goal_constraints: [{joint_constraints: [{joint_name: shoulder, position: -0.5}]}]
