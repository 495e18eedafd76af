// Draws a world on a canvas.

/** @import { Point, Shape, World } from "../js/index.js" */

const COLOURS = {
  jet: "#7fd8ff22",
  rope: "#c9a66b",
  sensor: "#ffffff18",
  static: "#46516b",
  loose: "#8fa3c8",
  player: "#ffb454",
  own: "#ffffff",
  visor: "#2f9bff",
};

/** Shows one flight. It frames what there is at the start. */
export class View {
  #canvas;
  #pen;
  #frame;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {World} world
   */
  constructor(canvas, world) {
    this.#canvas = canvas;
    this.#pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    const poses = world.poses();
    const points = world.shapes().flatMap((shape) => placed(shape, poses));
    this.#frame = { x: extent(points.map(([x]) => x)), y: extent(points.map(([, y]) => y)) };
  }

  /**
   * @param {World} world
   * @param {number | undefined} seat
   */
  draw(world, seat) {
    const pixel = this.#begin();
    const [poses, names, players] = [world.poses(), world.bodyNames(), world.playerBodies()];
    for (const jet of world.jets()) this.#fill(jet, 0, COLOURS.jet);
    for (const rope of world.ropes()) this.#stroke(rope, pixel, COLOURS.rope);
    for (const shape of world.shapes()) {
      const [points, player] = [placed(shape, poses), players.indexOf(names[shape.body])];
      const suit = player === seat ? COLOURS.own : COLOURS.player;
      const plain = shape.sensor ? COLOURS.sensor : shape.static ? COLOURS.static : COLOURS.loose;
      this.#fill(points, Math.max(shape.radius, pixel / 2), player < 0 ? plain : suit);
      if (player >= 0) this.#stroke(points.slice(-1), 0.7 * shape.radius, COLOURS.visor);
    }
  }

  /** Clears the canvas, and returns the size of a pixel in the world. */
  #begin() {
    const [canvas, { x, y }] = [this.#canvas, this.#frame];
    const width = Math.round(canvas.clientWidth * devicePixelRatio);
    const height = Math.round(canvas.clientHeight * devicePixelRatio);
    Object.assign(canvas, { width, height });
    const zoom = Math.min(width / x.size, height / y.size);
    const [left, top] = [width / 2 - zoom * x.middle, height / 2 + zoom * y.middle];
    this.#pen.setTransform(zoom, 0, 0, -zoom, left, top);
    this.#pen.lineCap = this.#pen.lineJoin = "round";
    return devicePixelRatio / zoom;
  }

  /**
   * @param {Point[]} points
   * @param {number} radius
   * @param {string} colour
   */
  #fill(points, radius, colour) {
    this.#stroke([...points, points[0]], radius, colour);
    this.#pen.fillStyle = colour;
    this.#pen.fill();
  }

  /**
   * @param {Point[]} points
   * @param {number} radius
   * @param {string} colour
   */
  #stroke(points, radius, colour) {
    const pen = this.#pen;
    pen.beginPath();
    // A canvas leaves out a line of no length, so a circle is a very short one.
    for (const [x, y] of points.slice(0, 1)) pen.moveTo(x + radius / 100, y);
    for (const [x, y] of points) pen.lineTo(x, y);
    if (radius === 0) return;
    pen.lineWidth = 2 * radius;
    pen.strokeStyle = colour;
    pen.stroke();
  }
}

/**
 * @param {Shape} shape
 * @param {Float64Array} poses
 * @returns {Point[]}
 */
function placed({ body, points }, poses) {
  const [x, y, angle] = poses.subarray(3 * body);
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return points.map(([u, v]) => [x + cos * u - sin * v, y + sin * u + cos * v]);
}

/**
 * The range of some values, with a margin.
 * @param {number[]} values
 */
function extent(values) {
  const least = values.reduce((a, b) => Math.min(a, b), values[0] ?? 0);
  const most = values.reduce((a, b) => Math.max(a, b), least);
  return { middle: (least + most) / 2, size: Math.max(1.05 * (most - least), 10) };
}
