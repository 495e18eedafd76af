// Connects a `Client` to a server, and keeps it connected.

import { Client } from "../wasm/fixmunk.js";

/** @import { Notice, World } from "../wasm/fixmunk.js" */

/** How long the server may be silent before the connection counts as lost, in milliseconds. */
const PATIENCE = 5000;
/** The waits before each attempt to reconnect. */
const RETRIES = [0, 250, 500, 1000, 2000];
/** A hidden tab gets no frames, so after this long the server's messages update the client. */
const IDLE = 200;
/** When more notices than this wait for an `update()`, the older half of the events is dropped. */
const MOST_NOTICES = 100_000;

/**
 * @typedef {object} RoomOptions
 * @property {string} [token] The server's token.
 * @property {boolean} [spectate] Watches instead of taking a seat.
 * @property {boolean} [predict] Runs ahead of the room, and rolls back. Default true.
 */

/** A place in a room of `fixmunk serve`. A lost connection is made again, with the same seat. */
export class Room {
  #url;
  #client;
  /** @type {World | undefined} */
  #world;
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {Notice[]} */
  #notices = [];
  /** @type {Error | undefined} */
  #ended;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #attempts = 0;
  #updatedAt = 0;
  /** @type {(error?: Error) => void} */
  #settle;

  /**
   * Joins a room, such as `ws://127.0.0.1:7878/deck`, and waits for its state.
   * @param {string} url
   * @param {RoomOptions} [options]
   * @returns {Promise<Room>}
   */
  static join(url, options = {}) {
    return new Promise((resolve, reject) => {
      /** @type {Room} */
      const room = new Room(url, options, (error) => (error ? reject(error) : resolve(room)));
    });
  }

  /**
   * @private
   * @param {string} url
   * @param {RoomOptions} options
   * @param {(error?: Error) => void} settle
   */
  constructor(url, { token, spectate = false, predict = true }, settle) {
    this.#url = url;
    this.#client = new Client(spectate, predict, token);
    this.#settle = settle;
    this.#open();
  }

  /** The state to draw, as of the last `update()`, which overwrites it. */
  get world() {
    this.#world ??= this.#client.confirmed();
    return this.#world;
  }

  /** Its seat, for a player. */
  get seat() {
    return this.#client.seat;
  }

  /** The last tick that the room has confirmed. */
  get confirmedTick() {
    return this.#client.confirmedTick;
  }

  /** Whether it is connected, and the confirmed state has the room's checksum. */
  get inSync() {
    return this.#socket !== undefined && this.#client.inSync;
  }

  /**
   * Sets the controls, each from −1 to 1. They hold until set again.
   * @param {number} thrust
   * @param {number} turn
   */
  setInput(thrust, turn) {
    this.#client.setInput(thrust, turn);
  }

  /**
   * Brings `world` up to the present. Call it in every frame. It throws once the match has ended.
   * @returns {Notice[]} What has happened since the last call.
   */
  update() {
    if (this.#ended) throw this.#ended;
    this.#exchange();
    this.#client.show(this.world);
    return this.#notices.splice(0);
  }

  /** The bytes of a replay file of the match since it came in, even after the end. */
  replay() {
    return this.#client.replay();
  }

  /** Gives up the seat. */
  leave() {
    this.#client.leave();
    this.#flush();
    this.#end(new Error("the room has been left"));
  }

  #open() {
    const socket = new WebSocket(this.#url);
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      this.#client.connect(performance.now());
      this.#flush();
    };
    socket.onmessage = ({ data }) => {
      try {
        this.#receive(new Uint8Array(data));
      } catch (error) {
        this.#end(/** @type {Error} */ (error));
      }
    };
    socket.onclose = socket.onerror = () => this.#retry();
    this.#socket = socket;
    this.#after(PATIENCE, () => this.#retry());
  }

  /** @param {Uint8Array} message */
  #receive(message) {
    if (!this.#client.receive(message, performance.now())) return this.#retry();
    this.#attempts = 0;
    this.#after(PATIENCE, () => this.#retry());
    this.#world ??= this.#client.confirmed();
    this.#settle();
    if (performance.now() - this.#updatedAt > IDLE) this.#exchange();
  }

  #exchange() {
    this.#updatedAt = performance.now();
    for (const notice of this.#client.update(this.#updatedAt)) this.#notices.push(notice);
    if (this.#notices.length > MOST_NOTICES) this.#forgetEvents();
    this.#flush();
  }

  #forgetEvents() {
    const firstKept = this.#notices.length - MOST_NOTICES / 2;
    this.#notices = this.#notices.filter(({ kind }, at) => kind !== "event" || at >= firstKept);
  }

  #flush() {
    if (this.#socket?.readyState !== WebSocket.OPEN) return;
    for (let message = this.#client.nextMessage(); message; message = this.#client.nextMessage()) {
      this.#socket.send(message);
    }
  }

  #retry() {
    const wait = RETRIES[this.#attempts++];
    if (!this.#world) {
      this.#end(new Error(`${this.#url} does not answer, or refuses this room's name or origin`));
    } else if (wait === undefined) {
      this.#end(new Error(`the connection to ${this.#url} is lost`));
    } else {
      this.#close();
      this.#after(wait, () => this.#open());
    }
  }

  /** @param {Error} cause */
  #end(cause) {
    this.#close();
    this.#ended ??= cause;
    this.#settle(cause);
  }

  #close() {
    clearTimeout(this.#timer);
    const socket = this.#socket;
    this.#socket = undefined;
    if (!socket) return;
    socket.onopen = socket.onmessage = socket.onclose = socket.onerror = null;
    socket.close();
  }

  /**
   * @param {number} milliseconds
   * @param {() => void} action
   */
  #after(milliseconds, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, milliseconds);
  }
}
