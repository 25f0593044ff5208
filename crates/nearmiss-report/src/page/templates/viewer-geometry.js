// The 3D view's geometry. All of it is in double precision: the graphics card only ever gets
// coordinates from the camera's target in units of the view's radius, so a gap of 1e-12 stays one.
const minus = (a, b) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
const along = (a, b, share) => [a[0] + share * b[0], a[1] + share * b[1], a[2] + share * b[2]];
const scaled = (a, factor) => [a[0] * factor, a[1] * factor, a[2] * factor];
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
const norm = (a) => Math.hypot(a[0], a[1], a[2]);
const unit = (a) => (norm(a) > 0 ? scaled(a, 1 / norm(a)) : null);
const normalOf = ([p, q, r]) => unit(cross(minus(q, p), minus(r, p)));

// So many radii from the target, the surfaces end.
const DEPTH = 12;

function threes(text, Type) {
  const numbers = new Type(Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0)).buffer);
  return Array.from({ length: numbers.length / 3 }, (_, at) => [numbers[3 * at], numbers[3 * at + 1], numbers[3 * at + 2]]);
}

const twos = (list) => list.flatMap((first, at) => (at % 2 ? [] : [[first, list[at + 1]]]));

// A view's layers and marks, from its focus. Within the distance `ball` of the focus, a simplified
// layer gives way to an exact one.
function unpack(view, surfaces) {
  const layers = view.pieces.flatMap((piece) => {
    const pose = threes(piece.pose, Float64Array).flat();
    const posed = (point) => [0, 4, 8].map((row) => pose[row] * point[0] + pose[row + 1] * point[1] + pose[row + 2] * point[2] + pose[row + 3]);
    const layer = (name, isExact) => {
      const { origin, exact, rounded, triangles } = surfaces[name];
      const own = exact === undefined ? threes(rounded, Float32Array) : threes(exact, Float64Array);
      const points = own.map((point) => minus(posed(along(point, origin, 1)), view.focus));
      const corners = threes(triangles, Uint16Array).map((indices) => indices.map((index) => points[index]));
      return { role: piece.role, isInvolved: piece.involved, isExact, ball: piece.patch?.[1], points, triangles: corners };
    };
    return [layer(piece.surface, !piece.simplified), ...(piece.patch ? [layer(piece.patch[0], true)] : [])];
  });
  const marks = view.marks.map(({ role, label, ...texts }) => {
    const [points, lines, arrows] = [texts.points, texts.lines, texts.arrows].map((text) => threes(text, Float64Array));
    const centred = (point) => minus(point, view.focus);
    return {
      role, label, given: points, points: points.map(centred), lines: twos(lines.map(centred)),
      arrows: twos(arrows).map(([point, way]) => [centred(point), unit(way)]),
    };
  });
  const [low, high] = [[0, 0, 0], [0, 0, 0]];
  const all = [...layers, ...marks].flatMap((it) => it.points);
  for (const point of all) {
    point.forEach((value, axis) => ([low[axis], high[axis]] = [Math.min(low[axis], value), Math.max(high[axis], value)]));
  }
  const centre = scaled(along(low, high, 1), 0.5);
  return { layers, marks, centre, reach: all.reduce((most, point) => Math.max(most, norm(minus(point, centre))), view.radius) };
}

// What is left of a polygon within a cube around zero (Sutherland and Hodgman 1974). A corner may
// have more numbers than three, which are carried along.
function clipped(polygon, half) {
  for (let side = 0; side < 6; side++) {
    const inside = (corner) => half - (side % 2 ? -1 : 1) * corner[side >> 1];
    polygon = polygon.flatMap((from, at, all) => {
      const to = all[(at + 1) % all.length];
      const [a, b] = [inside(from), inside(to)];
      const crossing = a < 0 !== b < 0 ? [from.map((value, k) => value + ((to[k] - value) * a) / (a - b))] : [];
      return a < 0 ? crossing : [from, ...crossing];
    });
  }
  return polygon;
}

// Nine numbers for each corner near the camera's target: its place, its normal, and its weights
// in its triangle, by which the edges are found.
function cornersNear(layer, { target, radius }) {
  const [numbers, local] = [[], (point) => scaled(minus(point, target), 1 / radius)];
  if (!layer.triangles.length) layer.points.forEach((point) => numbers.push(...local(point), 0, 0, 0, 1, 1, 1));
  for (const triangle of layer.triangles) {
    const [p, q, r] = triangle.map(local);
    const isBeyond = (axis) => Math.min(p[axis], q[axis], r[axis]) > DEPTH || Math.max(p[axis], q[axis], r[axis]) < -DEPTH;
    const normal = !isBeyond(0) && !isBeyond(1) && !isBeyond(2) && normalOf([p, q, r]);
    if (!normal) continue;
    const whole = [[...p, ...normal, 1, 0, 0], [...q, ...normal, 0, 1, 0], [...r, ...normal, 0, 0, 1]];
    const polygon = Math.max(dot(p, p), dot(q, q), dot(r, r)) < 1e4 ? whole : clipped(whole, DEPTH);
    for (let at = 2; at < polygon.length; at++) numbers.push(...polygon[0], ...polygon[at - 1], ...polygon[at]);
  }
  return new Float32Array(numbers);
}

// The parts of a segment that a layer has, given its ball.
function owned({ ball, isExact }, from, to) {
  if (ball === undefined) return [[from, to]];
  const way = minus(to, from);
  const middle = -dot(from, way) / dot(way, way);
  const half = Math.sqrt((ball * ball - norm(along(from, way, middle)) ** 2) / dot(way, way)) || 0;
  const [enters, leaves] = [middle - half, middle + half].map((share) => Math.min(1, Math.max(0, share)));
  const spans = isExact ? [[enters, leaves]] : [[0, enters], [leaves, 1]];
  return spans.filter(([a, b]) => a < b).map((span) => span.map((share) => along(from, way, share)));
}

// The segments in which a layer meets the plane through the target that faces the eye.
function section(layer, { target, eye }) {
  const [level, segments] = [dot(target, eye), []];
  for (const triangle of layer.triangles) {
    const heights = triangle.map((corner) => dot(corner, eye) - level);
    if (heights[0] > 0 === heights[1] > 0 && heights[1] > 0 === heights[2] > 0) continue;
    const ends = triangle.flatMap((from, at) => {
      const [a, b] = [heights[at], heights[(at + 1) % 3]];
      return a > 0 === b > 0 ? [] : [along(from, minus(triangle[(at + 1) % 3], from), a / (a - b))];
    });
    segments.push(...owned(layer, ...ends));
  }
  return segments;
}

// The camera's axes, with `up` upright and `right` as near to a wish as may be.
function facing(up, wish) {
  const flat = (way) => unit(along(way, up, -dot(way, up)));
  const right = [unit(wish), [1, 0, 0], [0, 1, 0]].find((way) => way && Math.abs(dot(way, up)) < 0.99);
  return { up, right: flat(right), eye: cross(flat(right), up) };
}

// The same axes, turned about the upright one and then about the level one.
function turned({ right, up, eye }, yaw, pitch) {
  const turn = (a, b, angle) => along(scaled(a, Math.cos(angle)), b, Math.sin(angle));
  [right, eye] = [turn(right, eye, yaw), turn(eye, right, -yaw)];
  return { right, up: turn(up, eye, -pitch), eye: turn(eye, up, pitch) };
}

// A gap is upright, and seen from the side. Any other failure is seen from above the nearest face.
// The cut holds the farthest of the reported points.
function firstCamera(view, { layers, marks }) {
  const faces = layers.filter((layer) => layer.isExact && layer.isInvolved && layer.role === "A").flatMap((layer) => layer.triangles);
  const away = (triangle) => Math.abs(dot(triangle[0], normalOf(triangle) ?? triangle[0])) + norm(triangle.reduce((a, b) => along(a, b, 1))) / 30;
  const nearest = () => faces.reduce((best, face) => (away(face) < away(best) ? face : best));
  const across = unit(view.across) ?? (faces.length ? normalOf(nearest()) : null) ?? view.up;
  const reported = marks.filter((mark) => mark.role === "Reported").flatMap((mark) => mark.points);
  const farthest = reported.reduce((best, point) => (norm(point) > norm(best) ? point : best), [0, 0, 0]);
  const axes = facing(scaled(across, dot(across, view.up) < 0 ? -1 : 1), farthest);
  return { target: [0, 0, 0], radius: view.radius, ...turned(axes, 0, unit(view.across) ? 0 : 0.5) };
}
