import { World } from "../js/browser.js";

/** @import { Level, Notice } from "../js/index.js" */

/** After a stall, it catches up by at most this many milliseconds. */
const MOST_OWED = 250;

/** A flight without a server, with the face of a `Room`. */
export class Solo {
  #updatedAt = performance.now();
  #owed = 0;

  /** @param {Level} level */
  constructor(level) {
    this.world = new World(level, crypto.getRandomValues(new Uint32Array(1))[0]);
    this.seat = this.world.playerBodies()[0] ? 0 : undefined;
    this.world.record();
  }

  /**
   * @param {number} thrust
   * @param {number} turn
   */
  setInput(thrust, turn) {
    if (this.seat !== undefined) this.world.setInput(this.seat, thrust, turn);
  }

  /** @returns {Notice[]} */
  update() {
    const [now, period] = [performance.now(), 1000 / this.world.tickRate];
    this.#owed += Math.min(now - this.#updatedAt, MOST_OWED);
    this.#updatedAt = now;
    for (; this.#owed >= period; this.#owed -= period) this.world.step();
    return [];
  }

  replay() {
    return this.world.replay();
  }

  leave() {
    this.world.free();
  }
}
