import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Level, Room } from "../js/node.js";
import { MAJOR_TOM, serve } from "./support.js";

/** @import { AddressInfo, Socket } from "node:net" */
/** @import { Notice } from "../js/index.js" */

const LIMIT = { timeout: 60_000 };

/**
 * Updates a room until it has confirmed some more ticks, and returns its notices.
 * @param {Room} room
 * @param {number} ticks
 */
async function play(room, ticks) {
  const notices = [];
  for (const end = room.confirmedTick + ticks; room.confirmedTick < end; await sleep(16)) {
    notices.push(...room.update());
  }
  // A welcome moves the tick on between updates, and its notice is then still waiting.
  return [...notices, ...room.update()];
}

/** @param {Notice[]} notices */
const besidesEvents = (notices) => notices.map(({ kind }) => kind).filter((it) => it !== "event");

test("joining says why it is refused", LIMIT, async (t) => {
  const { url } = await serve(t, "--token", "open-sesame");
  await assert.rejects(Room.join(`${url}/deck`), /token is wrong or missing/);
  await assert.rejects(Room.join(`${url}/no.dots`), /refuses this room's name/);
  (await Room.join(`${url}/deck`, { token: "open-sesame" })).leave();
});

test(
  "a lost connection gets its seat back, and the whole replay outlives the server",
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
    assert.deepEqual(besidesEvents(await play(room, 20)), ["joined"]);
    for (const socket of sockets) socket.destroy();
    // These commands come while it is away.
    (await Room.join(`${url}/deck`)).leave();
    assert.deepEqual(besidesEvents(await play(room, 60)), ["joined"]);
    assert.deepEqual([room.seat, room.inSync], [0, true]);

    await stop();
    await assert.rejects(play(room, Number.POSITIVE_INFINITY), /shutting down/);
    const verdict = new Level(readFileSync(MAJOR_TOM, "utf8")).verify(room.replay());
    assert.ok(verdict.ok && verdict.accepted.ticks >= 80, JSON.stringify(verdict));
  },
);

test("events are predicted, confirmed once, and name a guest who has left", LIMIT, async (t) => {
  const { url } = await serve(t);
  const room = await Room.join(`${url}/deck`);
  const notices = await play(room, 5);
  const guest = await Room.join(`${url}/deck`);
  notices.push(...(await play(room, 20)));
  guest.leave();
  notices.push(...(await play(room, 120)));
  room.leave();
  const events = notices.filter((notice) => notice.kind === "event");
  const confirmed = events.filter(({ certainty }) => certainty === "confirmed");

  assert.equal(confirmed.filter(({ event }) => event.kind === "leave").length, 1);
  assert.ok(events.some(({ certainty, first }) => certainty === "predicted" && first));
  assert.ok(confirmed.some(({ first }) => !first));
  assert.match(JSON.stringify(events), /guest-1\/suit/);
  assert.doesNotMatch(JSON.stringify(events), /"#/);
});
