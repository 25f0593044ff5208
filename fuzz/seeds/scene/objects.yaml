fixed_frame_transforms: [{header: {frame_id: table}, child_frame_id: world, transform: {translation: [1, 0, 0]}}]
robot_state:
  multi_dof_joint_state: {joint_names: [root], transforms: [{translation: {x: 0, y: 0, z: 1}, rotation: [0, 0, 0, 1]}]}
  attached_collision_objects:
    - {link_name: hand, touch_links: [arm], object: {id: cup, primitives: [{type: cylinder, dimensions: [0.2, 0.1]}]}}
allowed_collision_matrix:
  entry_names: [base, wall]
  entry_values: [[false, true], {enabled: [1, 0]}]
  default_entry_names: [cup]
  default_entry_values: [true]
world:
  collision_objects:
    - id: wall
      header: {frame_id: table}
      operation: add
      pose: {position: [2, 0, 0], orientation: {x: 0, y: 0, z: 0, w: 1}}
      primitives: [{type: box, dimensions: [0.1, 2, 1e9]}, {type: 4, dimensions: [1, 0.5]}]
      primitive_poses: [&p {position: [0, 0, 1]}, *p]
    - id: sheet
      meshes:
        - {vertices: [[0, 0, 0], [1, 0, 0], [0, 1, 0]], triangles: [{vertex_indices: [0, 1, 2]}]}
        - {resource: a.obj, dimensions: [1, 2, 1]}
