// @ts-check
// Plays the frames that `mod.rs` wrote into the page.

/**
 * @typedef {[number, number, number, number, number, number]} Matrix
 * @typedef {{path: string, fill: string, line: string, width: string}} Outline
 * @typedef {{image: number, opacity: string}} Sprite
 * @typedef {[figure: number, place: Matrix, name: number | null]} Mark
 * @typedef {{marks: Mark[], bodies: [name: number, values: number][]}} Content
 * @typedef {Content & {tick: string, set: number}} Frame
 */

/**
 * @typedef {object} Show
 * @property {string} title
 * @property {string} backdrop
 * @property {number} frameTime The seconds for which a frame is shown.
 * @property {[number, number]} size
 * @property {Matrix} camera From the world to a picture of that size.
 * @property {string[]} images
 * @property {(Outline | Sprite)[]} figures
 * @property {string[]} names
 * @property {string[]} values
 * @property {Content[]} sets The static bodies, which frames share.
 * @property {Frame[]} frames
 */

/**
 * @template T
 * @param {T | null | undefined} value
 * @returns {T}
 */
function present(value) {
  if (value === null || value === undefined) throw new Error("the page is incomplete");
  return value;
}

/** @type {(id: string) => HTMLElement} */
const element = (id) => present(document.getElementById(id));

/** @type {Show} */
const show = JSON.parse(present(element("show").textContent));
const canvas = present(document.querySelector("canvas"));
const scrub = present(document.querySelector("input"));
const pen = present(canvas.getContext("2d"));
const images = show.images.map((src) => Object.assign(new Image(), { src, onload: draw }));
const last = show.frames.length - 1;

let index = 0;
/** @type {number | null} When the first frame was due, in milliseconds. Null while paused. */
let startedAt = null;
/** @type {number | null} The name of the body whose values are shown. */
let chosen = null;
/** From the world to the canvas, in CSS pixels. */
let view = new DOMMatrix();
/** How far the pointer has moved since it was pressed. */
let dragged = 0;

/** @returns {Frame} The frame that is shown, with its set behind it. */
function shown() {
  const frame = present(show.frames[index]);
  const { marks, bodies } = present(show.sets[frame.set]);
  return { ...frame, marks: marks.concat(frame.marks), bodies: bodies.concat(frame.bodies) };
}

/** @type {(outline: Outline, place: Matrix) => Path2D} */
function onCanvas(outline, place) {
  const path = new Path2D();
  path.addPath(new Path2D(outline.path), view.multiply(new DOMMatrix(place)));
  return path;
}

/** @type {(mark: Mark) => void} */
function drawMark([number, place, name]) {
  const figure = present(show.figures[number]);
  pen.save();
  if ("path" in figure) {
    const path = onCanvas(figure, place);
    const isChosen = name !== null && name === chosen;
    pen.fillStyle = figure.fill;
    pen.strokeStyle = isChosen ? "white" : figure.line;
    pen.lineWidth = isChosen ? 3 : Number(figure.width);
    pen.fill(path);
    pen.stroke(path);
  } else {
    pen.transform(view.a, view.b, view.c, view.d, view.e, view.f);
    pen.transform(...place);
    pen.globalAlpha = Number(figure.opacity);
    pen.drawImage(present(images[figure.image]), 0, 0, 1, 1);
  }
  pen.restore();
}

/** @returns {void} */
function draw() {
  const frame = shown();
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.lineCap = "round";
  pen.lineJoin = "round";
  pen.imageSmoothingQuality = "high";
  frame.marks.forEach(drawMark);

  scrub.value = String(index);
  element("tick").textContent = `tick ${frame.tick}`;
  const body = frame.bodies.find(([name]) => name === chosen);
  element("panel").hidden = !body;
  if (body) {
    element("name").textContent = present(show.names[body[0]]);
    element("values").textContent = present(show.values[body[1]]);
  }
}

/** @type {(playing: boolean) => void} */
function setPlaying(playing) {
  startedAt = playing ? performance.now() - index * show.frameTime * 1000 : null;
  element("play").textContent = playing ? "Pause" : "Play";
}

/** @returns {void} */
function animate() {
  requestAnimationFrame(animate);
  if (startedAt === null) return;
  index = Math.floor((performance.now() - startedAt) / 1000 / show.frameTime) % (last + 1);
  draw();
}

/** @type {(frame: number) => void} */
function pauseAt(frame) {
  index = Math.min(Math.max(frame, 0), last);
  setPlaying(false);
  draw();
}

/** @type {(factor: number, x?: number, y?: number) => void} */
function zoom(factor, x = canvas.clientWidth / 2, y = canvas.clientHeight / 2) {
  view = new DOMMatrix().scale(factor, factor, 1, x, y).multiply(view);
  draw();
}

/** @returns {void} */
function fit() {
  const [width, height] = show.size;
  const { clientWidth, clientHeight } = canvas;
  view = new DOMMatrix()
    .translate((clientWidth - width) / 2, (clientHeight - height) / 2)
    .multiply(new DOMMatrix(show.camera));
  zoom(Math.min(clientWidth / width, clientHeight / height));
}

/** @type {(x: number, y: number) => void} Chooses the frontmost body at a point, or none. */
function choose(x, y) {
  pen.resetTransform();
  pen.lineWidth = 6;
  const hits = shown().marks.filter(([number, place, name]) => {
    const figure = present(show.figures[number]);
    if (name === null || !("path" in figure)) return false;
    const path = onCanvas(figure, place);
    return pen.isPointInPath(path, x, y) || pen.isPointInStroke(path, x, y);
  });
  chosen = hits.at(-1)?.[2] ?? null;
  draw();
}

/** @type {Record<string, string>} The button that each key presses. */
const keys = { " ": "play", ArrowLeft: "back", ArrowRight: "forward", "+": "in", "-": "out" };

element("play").addEventListener("click", () => setPlaying(startedAt === null));
element("back").addEventListener("click", () => pauseAt(index - 1));
element("forward").addEventListener("click", () => pauseAt(index + 1));
element("in").addEventListener("click", () => zoom(1.5));
element("out").addEventListener("click", () => zoom(1 / 1.5));
element("fit").addEventListener("click", fit);
scrub.addEventListener("input", () => pauseAt(scrub.valueAsNumber));
canvas.addEventListener("wheel", (event) => {
  event.preventDefault();
  zoom(1.2 ** -Math.sign(event.deltaY), event.offsetX, event.offsetY);
});
canvas.addEventListener("pointerdown", () => {
  dragged = 0;
});
canvas.addEventListener("pointermove", ({ buttons, movementX, movementY }) => {
  if (buttons !== 1) return;
  dragged += Math.hypot(movementX, movementY);
  view = new DOMMatrix().translate(movementX, movementY).multiply(view);
  draw();
});
canvas.addEventListener("click", (event) => {
  if (dragged < 4) choose(event.offsetX, event.offsetY);
});
window.addEventListener("keydown", (event) => {
  const button = keys[event.key];
  if (!button || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  element(button).click();
});
window.addEventListener("resize", fit);

document.title = show.title;
canvas.style.background = show.backdrop;
scrub.max = String(last);
fit();
setPlaying(!matchMedia("(prefers-reduced-motion)").matches);
animate();
