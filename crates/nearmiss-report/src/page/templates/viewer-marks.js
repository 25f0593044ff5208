// Draws over the 3D view's surfaces: the outline of the cut, and the marks, which nothing hides.
const ARROW_PIXELS = 60;
const css = (role) => `rgb(${INKS[role].join(" ")})`;

function paintMarks(canvas, { layers, marks }, camera, { isCut }) {
  const [pen, width, height] = [canvas.getContext("2d"), canvas.clientWidth, canvas.clientHeight];
  const pixels = Math.min(width, height) / 2 / camera.radius;
  const seen = (way) => [dot(way, camera.right), -dot(way, camera.up), 0];
  const place = (point) => scaled(seen(minus(point, camera.target)), pixels);
  const stroke = (segments, role, thickness) => {
    pen.beginPath();
    // A canvas has single precision, and would misplace a line whose ends are far outside it.
    for (const ends of segments) clipped(ends, width + height).forEach(([x, y], at) => (at ? pen.lineTo(x, y) : pen.moveTo(x, y)));
    [pen.strokeStyle, pen.lineWidth] = [css(role), thickness];
    pen.stroke();
  };
  pen.reset();
  pen.scale(canvas.width / width, canvas.height / height);
  pen.translate(width / 2, height / 2);
  pen.lineCap = pen.lineJoin = "round";
  for (const layer of isCut ? layers : []) {
    stroke(section(layer, camera).map((ends) => ends.map(place)), layer.role, layer.isInvolved ? 2 : 1);
  }
  // The truth has rings and the answer crosses, so that both show where they coincide.
  for (const { role, points, lines, arrows } of marks) {
    const thickness = { Truth: 3, Context: 1 }[role] ?? 1.5;
    stroke(lines.map((ends) => ends.map(place)), role, thickness);
    for (const [point, direction] of arrows) {
      const [tail, [x, y]] = [place(point), seen(direction)];
      const tip = along(tail, [x, y, 0], ARROW_PIXELS * (role === "Truth" ? 1 : 0.8));
      const barbs = [-0.5, 0.5].map((side) => [tip, along(tip, [x + side * y, y - side * x, 0], -9)]);
      stroke([[tail, tip], ...barbs], role, Math.min(2, thickness));
    }
    for (const [x, y] of points.map(place)) {
      if (role === "Reported") {
        stroke([-5, 5].map((side) => [[x - 5, y - side, 0], [x + 5, y + side, 0]]), role, 2);
        continue;
      }
      pen.beginPath();
      pen.arc(x, y, 6, 0, 2 * Math.PI);
      [pen.strokeStyle, pen.lineWidth] = [css(role), 2.5];
      pen.stroke();
    }
  }
}

// A round length of 40 to 100 pixels, and those pixels.
function ruler(canvas, { radius }) {
  const pixel = (2 * radius) / Math.min(canvas.clientWidth, canvas.clientHeight);
  const power = Math.floor(Math.log10(100 * pixel));
  const length = [5, 2, 1].map((digit) => Number(`${digit}e${power}`)).find((it) => it <= 100.001 * pixel);
  return [power < -4 || power > 5 ? length?.toExponential() : length, length / pixel];
}
