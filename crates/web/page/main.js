// The page: a flight, alone or in a room, and the buttons that start and save it.

import { Level, Room } from "../js/browser.js";
import { View } from "./draw.js";
import { controls } from "./keys.js";
import { Solo } from "./solo.js";

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
const field = (id) => /** @type {HTMLInputElement} */ (element(id));
const canvas = /** @type {HTMLCanvasElement} */ (element("view"));

let level = new Level(await (await fetch("major-tom.json")).text());
/** @type {Solo | Room} */
let flight = new Solo(level);
let view = new View(canvas, flight.world);

/** @param {Solo | Room} next */
function begin(next) {
  flight.leave();
  flight = next;
  view = new View(canvas, flight.world);
  element("message").textContent = "";
  canvas.focus();
}

/**
 * Runs an action, and shows what it throws.
 * @param {() => unknown} action
 */
async function attempt(action) {
  try {
    await action();
  } catch (error) {
    element("message").textContent = /** @type {Error} */ (error).message;
  }
}

function frame() {
  requestAnimationFrame(frame);
  attempt(() => {
    flight.setInput(...controls());
    for (const notice of flight.update()) {
      if ("message" in notice) element("message").textContent = notice.message;
    }
  });
  view.draw(flight.world, flight.seat);
  element("status").textContent =
    flight instanceof Room
      ? `seat ${flight.seat}, tick ${flight.confirmedTick}, ${flight.inSync ? "in" : "out of"} sync`
      : `alone, tick ${flight.world.tick}`;
}

function download() {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([flight.replay()]));
  link.download = "flight.replay";
  link.click();
  URL.revokeObjectURL(link.href);
}

async function openLevel() {
  for (const file of field("level").files ?? []) {
    const opened = new Level(await file.text());
    level.free();
    level = opened;
    begin(new Solo(level));
  }
}

async function join() {
  begin(await Room.join(field("url").value.trim(), { token: field("token").value || undefined }));
}

element("alone").onclick = () => attempt(() => begin(new Solo(level)));
element("level").onchange = () => attempt(openLevel);
element("download").onclick = () => attempt(download);
element("controls").onsubmit = (event) => {
  event.preventDefault();
  attempt(join);
};
frame();
