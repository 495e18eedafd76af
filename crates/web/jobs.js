// Times the package's jobs on the inputs that `cargo bench -p fixmunk-cli --bench jobs` leaves.
//
// Usage: node jobs.js ../../target/tmp/jobs/1000 ../../target/tmp/jobs/16000

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Level, World } from "./js/node.js";

const [MANY, ROUNDS] = [1000, 5];

/**
 * @param {string} folder
 * @returns {Record<string, () => unknown>}
 */
function jobsIn(folder) {
  const read = (/** @type {string} */ name) => readFileSync(join(folder, name));
  const [text, snapshot, replay] = ["level.json", "a.snapshot", "a.replay"].map(read);
  const [level, world] = [new Level(text.toString()), World.restore(snapshot)];
  const [copy, poses] = [world.copy(), world.poses()];
  const places = Array.from({ length: MANY }, (_, index) => {
    const [x, y] = poses.subarray(3 * Math.floor((index * poses.length) / 3 / MANY));
    return [x + 1, y + 1];
  });
  const ball = (/** @type {number} */ x) => ({ position: [x, -20], shapes: [{ circle: 0.5 }] });
  return {
    "`new Level`": () => new Level(text.toString()).free(),
    "`new World`": () => new World(level, 0).free(),
    "`step`": () => world.step(),
    "`events`": () => world.events(),
    "`poses`": () => world.poses(),
    "`bodyNames`": () => world.bodyNames(),
    "`shapes`": () => world.shapes(),
    "`ropes` and `jets`": () => [world.ropes(), world.jets()],
    "`copyFrom`": () => copy.copyFrom(world),
    "`snapshot`": () => world.snapshot(),
    "`restore`": () => World.restore(snapshot).free(),
    "`verify`, 30 ticks": () => level.verify(replay),
    "1,000 of `pointQuery`": () => places.map(([x, y]) => world.pointQuery(x, y, 1)),
    "1,000 of `segmentQuery`": () =>
      places.map(([x, y]) => world.segmentQuery(x, y, x + 16, y + 12)),
    "1,000 of `addBody` and `removeBody`": () => {
      for (const name of places.map((_, at) => world.addBody(ball(2 * at)))) world.removeBody(name);
    },
  };
}

/** @param {() => unknown} job */
function milliseconds(job) {
  const start = performance.now();
  job();
  return performance.now() - start;
}

const columns = process.argv.slice(2).map(jobsIn);
for (const name of Object.keys(columns[0])) {
  const times = columns.map((jobs) =>
    Math.min(...Array(ROUNDS).fill(jobs[name]).map(milliseconds)),
  );
  console.log(`| ${name} | ${times.map((time) => time.toFixed(2)).join(" | ")} |`);
}
