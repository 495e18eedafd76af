import assert from "node:assert/strict";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Room, verify } from "../js/node.js";
import { serve } from "./support.js";

/** @import { AddressInfo, Socket } from "node:net" */

const LIMIT = { timeout: 60_000 };

/**
 * Updates a room until it has confirmed some more ticks, and returns the kinds of its notices.
 * @param {Room} room
 * @param {number} ticks
 */
async function play(room, ticks) {
  const notices = [];
  for (const end = room.confirmedTick + ticks; room.confirmedTick < end; await sleep(16)) {
    notices.push(...room.update());
  }
  // A welcome moves the tick on between updates, and its notice is then still waiting.
  return [...notices, ...room.update()].map(({ kind }) => kind);
}

test("joining says why it is refused", LIMIT, async (t) => {
  const { url } = await serve(t, "--token", "open-sesame");
  await assert.rejects(Room.join(`${url}/deck`), /token is wrong or missing/);
  await assert.rejects(Room.join(`${url}/no.dots`), /refuses this room's name/);
  (await Room.join(`${url}/deck`, { token: "open-sesame" })).leave();
});

test(
  "a lost connection gets its seat back, and the replay outlives the server",
  LIMIT,
  async (t) => {
    const { url, stop } = await serve(t);
    /** @type {Socket[]} */
    const sockets = [];
    const proxy = createServer((near) => {
      const far = connect(Number(new URL(url).port), "127.0.0.1");
      sockets.push(...[near, far].map((socket) => socket.on("error", () => socket.destroy())));
      near.pipe(far).pipe(near);
    }).listen(0, "127.0.0.1");
    t.after(() => proxy.close());
    await once(proxy, "listening");

    const { port } = /** @type {AddressInfo} */ (proxy.address());
    const room = await Room.join(`ws://127.0.0.1:${port}/deck`);
    room.setInput(1, 0.5);
    assert.deepEqual(await play(room, 20), ["joined"]);
    for (const socket of sockets) socket.destroy();
    assert.deepEqual(await play(room, 60), ["joined"]);
    assert.deepEqual([room.seat, room.inSync], [0, true]);

    await stop();
    await assert.rejects(play(room, Number.POSITIVE_INFINITY), /shutting down/);
    assert.ok(verify(room.replay()).ok);
  },
);
