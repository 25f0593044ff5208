// Opens the worst samples behind a count of errors, and moves the camera.
const dialog = document.querySelector(".viewer");
const part = (name) => dialog.querySelector(`.${name}`);
const element = (tag, properties, ...children) => {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
};
const overlay = part("overlay");
// The data is parsed, and WebGL started, only once a sample is opened.
let data, paintSurfaces, view, scene, camera, isDue;

function paint() {
  isDue = false;
  if (!view || !overlay.clientWidth) return;
  const [width, height] = [overlay.clientWidth, overlay.clientHeight].map((side) => Math.round(side * devicePixelRatio));
  for (const canvas of [part("solid"), overlay]) {
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  }
  const options = { isCut: part("cut").checked, isClear: part("clear").checked };
  paintSurfaces?.(scene.layers, camera, options);
  paintMarks(overlay, scene, camera, options);
  const [length, pixels] = ruler(overlay, camera);
  [part("ruler").textContent, part("ruler").style.width] = [length, `${pixels}px`];
}

function move(change) {
  camera = { ...camera, ...change };
  if (!isDue) requestAnimationFrame(paint);
  isDue = true;
}

const zoom = (factor) => move({ radius: Math.min(4 * scene.reach, Math.max(1e-15 * scene.reach, camera.radius * factor)) });

// By so many pixels to the right and down.
function drag(x, y, isShift) {
  const pixel = (2 * camera.radius) / Math.min(overlay.clientWidth, overlay.clientHeight);
  move(isShift ? { target: along(along(camera.target, camera.right, -x * pixel), camera.up, y * pixel) } : turned(camera, x / 150, y / 150));
}

// From the side on which the failure is.
function showWhole() {
  part("cut").checked = false;
  const axes = facing(view.up, cross(scene.centre, view.up));
  move({ target: scene.centre, radius: 1.05 * scene.reach, ...turned(axes, 0.5, 0.4) });
}

function showFailure() {
  if (!scene.marks.some((mark) => mark.role === "Truth" || mark.role === "Reported")) return showWhole();
  part("cut").checked = true;
  move(firstCamera(view, scene));
}

function legend() {
  const key = (role, sign) => element("span", { className: "sign", ariaHidden: true, style: `color: ${css(role)}` }, sign);
  const shapes = ["A", "B"].filter((role) => scene.layers.some((layer) => layer.role === role));
  const entry = ({ role, label, given, points, lines, arrows }) => {
    const places = points.length ? points : [...lines, ...arrows].map(([first]) => first);
    let turn = 0;
    const name = element("button", { type: "button", onclick: () => move({ target: places[turn++ % places.length] }) }, label);
    const numbers = given.length > 2 ? [] : given.map((point) => element("small", {}, point.map((x) => +x.toPrecision(12)).join(", ")));
    const sign = points.length ? (role === "Reported" ? "✕" : "◯") : lines.length ? "—" : "→";
    return element("li", {}, key(role, sign), element("div", {}, name, ...numbers));
  };
  return [...shapes.map((role) => element("li", {}, key(role, "■"), view.legend[role === "A" ? 0 : 1])), ...scene.marks.map(entry)];
}

function showSample(command) {
  const { trial, sample } = command.dataset;
  view = data.views[`${trial} ${sample}`];
  for (const button of part("samples").children) button.ariaPressed = button.value === sample;
  part("replay span").replaceChildren(element("code", {}, command.textContent));
  document.dispatchEvent(new Event("commands"));
  [part("absent").hidden, part("present").hidden] = [Boolean(view), !view];
  part("account").textContent = view ? `In sample ${sample} the backend ${view.finding}. ${view.caption}` : "";
  if (!view) return;
  if (paintSurfaces === undefined) paintSurfaces = surfacePainter(part("solid"));
  part("flat").hidden = Boolean(paintSurfaces);
  scene = unpack(view, data.surfaces);
  part("simplified").hidden = scene.layers.every((layer) => layer.isExact);
  part("keys").replaceChildren(...legend());
  showFailure();
}

// `list` is an item under "Replay the worst errors".
function openSamples(list) {
  data ??= JSON.parse(document.getElementById("failures").textContent);
  const commands = [...list.querySelectorAll("code")];
  const button = (command) => element("button", { type: "button", value: command.dataset.sample, onclick: () => showSample(command) }, `Sample ${command.dataset.sample}`);
  dialog.querySelector("h2").textContent = list.dataset.title;
  part("samples").replaceChildren(...commands.map(button));
  dialog.showModal();
  showSample(commands[0]);
}

document.addEventListener("click", (event) => {
  const list = document.getElementById(event.target.closest("a[href^='#replay-']")?.getAttribute("href").slice(1));
  if (!list?.querySelector("code")) return;
  event.preventDefault();
  openSamples(list);
}, true);
part("close").onclick = () => dialog.close();
[part("home").onclick, part("whole").onclick] = [showFailure, showWhole];
[part("in").onclick, part("out").onclick] = [() => zoom(0.5), () => zoom(2)];
part("cut").onchange = part("clear").onchange = () => move({});
new ResizeObserver(() => move({})).observe(overlay);

const pointers = new Map();
overlay.onpointerdown = ({ pointerId, clientX, clientY }) => {
  overlay.setPointerCapture(pointerId);
  pointers.set(pointerId, [clientX, clientY, 0]);
};
overlay.onpointerup = overlay.onpointercancel = ({ pointerId }) => pointers.delete(pointerId);
overlay.onpointermove = ({ pointerId, clientX, clientY, shiftKey, buttons }) => {
  const [before, now] = [pointers.get(pointerId), [clientX, clientY, 0]];
  if (!before) return;
  pointers.set(pointerId, now);
  const other = [...pointers.values()].find((place) => place !== now);
  if (other) zoom(norm(minus(before, other)) / norm(minus(now, other)) || 1);
  const [x, y] = scaled(minus(now, before), 1 / pointers.size);
  drag(x, y, shiftKey || buttons > 1 || Boolean(other));
};
overlay.oncontextmenu = (event) => event.preventDefault();
overlay.addEventListener("wheel", (event) => {
  event.preventDefault();
  zoom(2 ** ((event.deltaY * (event.deltaMode ? 30 : 1)) / 200));
}, { passive: false });
overlay.onkeydown = (event) => {
  const step = { ArrowLeft: [-20, 0], ArrowRight: [20, 0], ArrowUp: [0, -20], ArrowDown: [0, 20] }[event.key];
  const factor = { "+": 0.5, "=": 0.5, "-": 2 }[event.key];
  if (event.ctrlKey || event.metaKey || !(step || factor)) return;
  event.preventDefault();
  if (step) drag(...step, event.shiftKey);
  else zoom(factor);
};
