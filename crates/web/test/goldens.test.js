// The goldens on wasm32, with and without SIMD.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join, parse } from "node:path";
import { test } from "node:test";
import { botInput, capSimd, Level, World } from "../js/node.js";
import { fixmunk, inProject, scratch } from "./support.js";

const [SEED, TICKS] = [1, 600];

/**
 * Lets the bot fly up to a tick, and returns the events on the way.
 * @param {World} world
 * @param {number} end
 */
function fly(world, end) {
  const seats = world.playerBodies().flatMap((body, seat) => (body ? [seat] : []));
  const events = [];
  while (world.tick < end) {
    const { thrust, turn } = botInput(SEED, world.tick);
    for (const seat of seats) world.setInput(seat, thrust, turn);
    world.step();
    events.push(...world.events());
  }
  return events;
}

const files = readdirSync(inProject("fixtures/levels")).filter((file) =>
  /\.(json|tmx)$/.test(file),
);
assert.ok(files.length > 0);

for (const file of files) {
  test(`${file} gives the pinned files, and the native events and end`, async (t) => {
    const { name, ext } = parse(file);
    /** @param {string} kind */
    const golden = (kind) => readFileSync(inProject(`fixtures/goldens/${name}.${kind}`));
    const [path, saved] = [inProject(`fixtures/levels/${file}`), join(scratch(t), "end.snapshot")];
    const options = [`--seed=${SEED}`, `--ticks=${TICKS}`, "--json", "--save", saved];
    const native = JSON.parse(await fixmunk("run", path, ...options));
    // The package imports no maps.
    const level =
      ext === ".tmx" ? Level.fromReplay(golden("replay")) : new Level(readFileSync(path, "utf8"));

    for (const simd of /** @type {const} */ (["scalar", "simd128"])) {
      capSimd(simd);
      const verdict = level.verify(golden("replay"));
      assert.ok(verdict.ok, JSON.stringify(verdict));

      const world = new World(level, SEED);
      assert.equal(world.simd, simd);
      world.record();
      const events = fly(world, TICKS / 2);
      assert.ok(golden("snapshot").equals(world.snapshot()), `${simd} writes another snapshot`);
      assert.deepEqual(events.concat(fly(world, TICKS)), native.events);
      assert.ok(golden("replay").equals(world.replay()), `${simd} writes another replay`);

      const restored = World.restore(golden("snapshot"));
      fly(restored, TICKS);
      for (const end of [world, restored]) {
        assert.ok(readFileSync(saved).equals(end.snapshot()), `${simd} ends in other bytes`);
      }
    }
  });
}
