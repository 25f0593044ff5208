// Draws the 3D view's surfaces with WebGL, in parallel projection.
const INKS = { A: [0, 114, 178], B: [214, 138, 0], Truth: [0, 110, 50], Reported: [205, 0, 90], Context: [70, 70, 70] };

const VERTEX_SHADER = `#version 300 es
uniform mat3 axes;
uniform vec3 scale;
layout(location = 0) in vec3 place;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 weights;
out vec3 local, facing, shares;
out float height;
void main() {
  vec3 seen = place * axes;
  local = place, facing = normal * axes, shares = weights, height = seen.z;
  gl_Position = vec4(seen * scale, 1);
  gl_PointSize = 3.0;
}`;

const FRAGMENT_SHADER = `#version 300 es
precision highp float;
uniform vec4 ink, ball;
uniform bool isExact, isCut;
in vec3 local, facing, shares;
in float height;
out vec4 colour;
void main() {
  vec3 widths = max(fwidth(shares), 1e-30), pixels = shares / widths;
  if (isCut && height > 0.0 || !isExact && distance(local, ball.xyz) < ball.w) discard;
  vec3 outward = facing.z < 0.0 ? -facing : facing;
  float light = facing == vec3(0) ? 0.7 : 0.62 + 0.42 * max(0.0, dot(outward, vec3(-0.35, 0.55, 0.76)));
  // The edges of triangles that are a few pixels wide would be all that is seen of them.
  float isLarge = 1.0 - smoothstep(0.06, 0.25, max(widths.x, max(widths.y, widths.z)));
  float edge = isExact ? isLarge * (1.0 - smoothstep(0.2, 1.0, min(pixels.x, min(pixels.y, pixels.z)))) : 0.0;
  float haze = smoothstep(1.0, ${DEPTH}.0, -height);
  colour = vec4(mix(ink.rgb * light * (1.0 - 0.35 * edge), vec3(1), haze), min(1.0, ink.a + 0.3 * edge));
}`;

// A function that draws some layers as a camera sees them, or null without WebGL.
function surfacePainter(canvas) {
  const gl = canvas.getContext("webgl2", { alpha: false, preserveDrawingBuffer: true });
  if (!gl) return null;
  let program, held;
  const prepare = () => {
    [program, held] = [gl.createProgram(), {}];
    for (const [kind, source] of [[gl.VERTEX_SHADER, VERTEX_SHADER], [gl.FRAGMENT_SHADER, FRAGMENT_SHADER]]) {
      const shader = gl.createShader(kind);
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    gl.useProgram(program);
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    for (const attribute of [0, 1, 2]) {
      gl.enableVertexAttribArray(attribute);
      gl.vertexAttribPointer(attribute, 3, gl.FLOAT, false, 36, 12 * attribute);
    }
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
    gl.clearColor(1, 1, 1, 1);
  };
  prepare();
  canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
  canvas.addEventListener("webglcontextrestored", prepare);

  // Turning changes no corner, so it sends none.
  const send = (layers, camera) => {
    if (held.layers === layers && held.target === camera.target && held.radius === camera.radius) return;
    const parts = layers.map((layer) => cornersNear(layer, camera));
    gl.bufferData(gl.ARRAY_BUFFER, parts.reduce((sum, part) => sum + part.byteLength, 0), gl.DYNAMIC_DRAW);
    let first = 0;
    const ranges = parts.map((part) => {
      gl.bufferSubData(gl.ARRAY_BUFFER, 36 * first, part);
      first += part.length / 9;
      return [first - part.length / 9, part.length / 9];
    });
    held = { layers, ranges, target: camera.target, radius: camera.radius };
  };

  return (layers, camera, { isCut, isClear }) => {
    const [{ width, height }, at] = [canvas, (name) => gl.getUniformLocation(program, name)];
    send(layers, camera);
    gl.viewport(0, 0, width, height);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    if (isClear) gl.disable(gl.DEPTH_TEST);
    else gl.enable(gl.DEPTH_TEST);
    gl.uniformMatrix3fv(at("axes"), false, [...camera.right, ...camera.up, ...camera.eye]);
    gl.uniform3f(at("scale"), Math.min(1, height / width), Math.min(1, width / height), -1 / DEPTH);
    gl.uniform1i(at("isCut"), isCut);
    layers.forEach((layer, index) => {
      const white = layer.isInvolved ? 0.5 : 0.8;
      gl.uniform4f(at("ink"), ...INKS[layer.role].map((part) => white + ((1 - white) * part) / 255), isClear ? 0.3 : 1);
      gl.uniform4f(at("ball"), ...scaled(camera.target, -1 / camera.radius), layer.ball === undefined ? -1 : layer.ball / camera.radius);
      gl.uniform1i(at("isExact"), layer.isExact);
      gl.drawArrays(layer.triangles.length ? gl.TRIANGLES : gl.POINTS, ...held.ranges[index]);
    });
  };
}
