// Plays the exact run of a world beside one trial. Triangles are drawn from back to front.
"use strict";
const COLOURS = [[0, 114, 178], [230, 159, 0], [0, 158, 115], [204, 121, 167], [86, 180, 233], [150, 120, 80]];
const [FIXED, PROXY, OUTLINE, CONTACT] = [[150, 155, 160], [255, 200, 60], "#b8860b", "#e00000"];

function decode(text) {
  return new Float32Array(Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0)).buffer);
}

// The vertices of a prop in one frame.
function place(prop, frame, arrays) {
  const [vertices, weights] = [arrays[prop.model.vertices], arrays[prop.model.weights]];
  const placed = new Float32Array(vertices.length);
  for (let at = 0; at < vertices.length; at += 3) {
    for (let turn = 0; turn < (weights.length ? 4 : 1); turn++) {
      const slot = (at / 3) * 8 + 2 * turn;
      const [track, weight] = weights.length ? [prop.tracks[weights[slot]], weights[slot + 1]] : [prop.tracks[0], 1];
      const map = arrays[track];
      for (let axis = 0, row = Math.min(12 * frame, map.length - 12); axis < 3; axis++, row += 4) {
        const turned = map[row] * vertices[at] + map[row + 1] * vertices[at + 1] + map[row + 2] * vertices[at + 2];
        placed[at + axis] += weight * (turned + map[row + 3]);
      }
    }
  }
  return placed;
}

// To the right, upward, and towards the viewer.
function view(points, { yaw, pitch }) {
  const [c, s, cp, sp] = [Math.cos(yaw), Math.sin(yaw), Math.cos(pitch), Math.sin(pitch)];
  const seen = new Float32Array(points.length);
  for (let at = 0; at < points.length; at += 3) {
    const depth = s * points[at] + c * points[at + 2];
    seen.set([c * points[at] - s * points[at + 2], cp * points[at + 1] - sp * depth, sp * points[at + 1] + cp * depth], at);
  }
  return seen;
}

// Around the exact run. A body that falls out of a world with walls or a floor is left to go.
function bounds(film, arrays, camera) {
  const [low, high] = [[Infinity, Infinity], [-Infinity, -Infinity]];
  const stride = film.props.some((prop) => prop.fixed) ? Infinity : 10;
  for (let frame = 0; frame < film.begun.length; frame += stride) {
    for (const prop of film.props) {
      view(place(prop, frame, arrays), camera).forEach((value, at) => {
        if (at % 3 < 2) [low[at % 3], high[at % 3]] = [Math.min(low[at % 3], value), Math.max(high[at % 3], value)];
      });
    }
  }
  return { low, high };
}

// The corners of the convex hull of some points in the plane, by Andrew's monotone chain.
function hull(points) {
  const chain = (sorted) => sorted.reduce((kept, c) => {
    const turns = ([a, b]) => (b[0] - a[0]) * (c[1] - a[1]) > (b[1] - a[1]) * (c[0] - a[0]);
    while (kept.length > 1 && !turns(kept.slice(-2))) kept.pop();
    return [...kept, c];
  }, []);
  points.sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  return [...chain(points), ...chain(points.reverse())];
}

function draw(canvas, film, frame, arrays, camera) {
  const pen = canvas.getContext("2d");
  const { low, high } = camera.bounds;
  const scale = 0.85 * camera.zoom * Math.min(canvas.width / (high[0] - low[0]), canvas.height / (high[1] - low[1]));
  const x = (value) => canvas.width / 2 + (value - (low[0] + high[0]) / 2) * scale;
  const y = (value) => canvas.height / 2 - (value - (low[1] + high[1]) / 2) * scale;
  const [faces, outlines] = [[], []];
  for (const prop of film.props) {
    const [p, corners] = [view(place(prop, frame, arrays), camera), arrays[prop.model.triangles]];
    if (prop.proxy && camera.isFlat) {
      outlines.push(hull(Array.from({ length: p.length / 3 }, (_, at) => [x(p[3 * at]), y(p[3 * at + 1])])));
      continue;
    }
    const colour = prop.proxy ? PROXY : prop.fixed ? FIXED : COLOURS[prop.class % COLOURS.length];
    for (let at = 0; at < corners.length; at += 3) {
      const [a, b, c] = [3 * corners[at], 3 * corners[at + 1], 3 * corners[at + 2]];
      const [u, v] = [b, c].map((end) => [p[end] - p[a], p[end + 1] - p[a + 1], p[end + 2] - p[a + 2]]);
      const normal = [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]];
      if (!(normal[2] > 0)) continue;
      const light = 0.62 + (0.2 * normal[0] + 0.32 * normal[1] + 0.34 * normal[2]) / Math.hypot(...normal);
      const fill = `rgb(${colour.map((part) => Math.round(part * light)).join(" ")} / ${prop.proxy ? 0.28 : prop.fixed ? 0.4 : 1})`;
      faces.push({ depth: prop.fixed ? -Infinity : p[a + 2] + p[b + 2] + p[c + 2], p, a, b, c, fill, prop });
    }
  }
  pen.clearRect(0, 0, canvas.width, canvas.height);
  [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [`rgb(${PROXY.join(" ")} / 0.4)`, OUTLINE, 2];
  for (const corners of outlines) {
    pen.beginPath();
    corners.forEach((corner) => pen.lineTo(...corner));
    pen.fill();
    pen.stroke();
  }
  pen.lineWidth = 1;
  for (const { p, a, b, c, fill, prop } of faces.sort((one, other) => one.depth - other.depth || 0)) {
    pen.beginPath();
    [a, b, c].forEach((corner) => pen.lineTo(x(p[corner]), y(p[corner + 1])));
    pen.fillStyle = pen.strokeStyle = fill;
    pen.fill();
    if (!prop.proxy && !prop.fixed) pen.stroke();
  }
  const points = view(arrays[film.contacts[frame]], camera);
  [pen.fillStyle, pen.strokeStyle] = [CONTACT, "#fff"];
  for (let at = 0; at < points.length; at += 3) {
    pen.beginPath();
    pen.arc(x(points[at]), y(points[at + 1]), 5, 0, 2 * Math.PI);
    pen.fill();
    pen.stroke();
  }
  const step = canvas.width / film.begun.length;
  film.begun.forEach((count, at) => count && pen.fillRect(at * step, canvas.height - 12, Math.max(2, step - 2), 12));
  pen.fillStyle = "#1a1a1a";
  pen.fillRect(frame * step, canvas.height - 20, 2, 20);
}

function setUp(player) {
  const data = JSON.parse(player.querySelector("script").textContent);
  const arrays = data.arrays.map(decode);
  const [canvases, find] = [player.querySelectorAll("canvas"), (name) => player.querySelector(`.${name}`)];
  const [choice, time, button] = ["trial", "time", "play"].map(find);
  const isRigged = data.films[0].props.some((prop) => prop.tracks.length > 1);
  const camera = data.flat ? { yaw: 0, pitch: 0, zoom: 1, isFlat: true } : { yaw: isRigged ? -1.2 : 0.45, pitch: 0.3, zoom: 1 };
  camera.bounds = bounds(data.films[0], arrays, camera);
  data.films.slice(1).forEach((film, index) => choice.add(new Option(film.label, index + 1)));
  // It opens on the trial whose events differ most, at the first frame in which the exact run has one.
  const difference = (film) => film.begun.reduce((sum, count, at) => sum + Math.abs(count - data.films[0].begun[at]), 0);
  choice.selectedIndex = data.films.slice(1).map(difference).reduce((best, it, at, all) => (it > all[best] ? at : best), 0);
  time.max = data.films[0].begun.length - 1;
  time.value = Math.max(0, data.films[0].begun.findIndex((count, at) => count && at));
  find("copy").hidden = data.copy === null;
  const show = () => {
    [0, choice.value].forEach((film, side) => draw(canvases[side], data.films[film], +time.value, arrays, camera));
    find("clock").textContent = `${(time.value * data.seconds).toFixed(data.seconds < 0.01 ? 3 : 2)} s`;
  };
  let timer = null;
  const advance = (by) => ((time.value = (+time.value + by + +time.max + 1) % (+time.max + 1)), show());
  for (const [name, by] of [["back", -1], ["forward", 1]]) {
    find(name).onclick = () => {
      if (timer) button.click();
      advance(by);
    };
  }
  button.onclick = () => {
    timer = timer ? clearInterval(timer) : setInterval(() => advance(1), Math.min(200, Math.max(25, 1000 * data.seconds)));
    button.textContent = timer ? "Pause" : "Play";
  };
  choice.onchange = time.oninput = show;
  find("zoom").oninput = (event) => ((camera.zoom = 2 ** event.target.value), show());
  for (const canvas of data.flat ? [] : canvases) {
    canvas.onpointermove = (event) => {
      if (!event.buttons) return;
      [camera.yaw, camera.pitch] = [camera.yaw - event.movementX / 150, camera.pitch + event.movementY / 150];
      camera.bounds = bounds(data.films[0], arrays, camera);
      show();
    };
  }
  show();
}

document.querySelectorAll(".player").forEach(setUp);
