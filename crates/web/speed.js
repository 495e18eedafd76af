// Times a pyramid's tick in the package and in the native command, which must end alike.
//
// Usage: node speed.js ../../target/release/fixmunk

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempDisposableSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { capSimd, Level, World } from "./js/node.js";

const [ROWS, TICKS, REPEATS] = [40, 600, 3];

/** @type {Record<string, object>} */
const bodies = {
  floor: { kind: "static", position: [0, -0.5], shapes: [{ box: [100, 1], friction: 0.8 }] },
};
for (let row = 0; row < ROWS; row++) {
  for (let place = 0; place < ROWS - row; place++) {
    const position = [place + (row - ROWS) / 2, row + 0.5];
    bodies[`box-${row}-${place}`] = { position, shapes: [{ box: [1, 1], friction: 0.8 }] };
  }
}
const level = new Level({ format: 1, gravity: [0, -10], bodies });

/**
 * The quickest of some runs, in milliseconds, and the checksum that it gave.
 * @param {() => string} run
 */
function quickest(run) {
  const runs = Array.from({ length: REPEATS }, () => {
    const [start, hash] = [performance.now(), run()];
    return { time: performance.now() - start, hash };
  });
  return runs.sort((a, b) => a.time - b.time)[0];
}

/**
 * Prints the time of a tick, without that of starting, and returns the last checksum.
 * @param {string} name
 * @param {(ticks: number) => string} run
 */
function report(name, run) {
  const [whole, start] = [quickest(() => run(TICKS)), quickest(() => run(0))];
  console.log(`${name}: ${Math.round((1000 * (whole.time - start.time)) / TICKS)} µs a tick`);
  return whole.hash;
}

using folder = mkdtempDisposableSync(join(tmpdir(), "fixmunk-"));
const file = join(folder.path, "pyramid.json");
writeFileSync(file, level.text());
const native = report("native", (ticks) => {
  const args = ["run", file, `--ticks=${ticks}`, "--json", "--no-events"];
  return JSON.parse(execFileSync(process.argv[2], args, { encoding: "utf8" })).hash;
});

for (const simd of /** @type {const} */ (["simd128", "scalar"])) {
  capSimd(simd);
  const hash = report(`wasm, ${simd}`, (ticks) => {
    using world = new World(level, 0);
    while (world.tick < ticks) world.step();
    return world.checksum;
  });
  assert.equal(hash, native);
}
