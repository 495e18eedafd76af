import assert from "node:assert/strict";
import { test } from "node:test";
import { Level, verify, World } from "../js/node.js";

const level = new Level({
  format: 1,
  gravity: [0, -10],
  bodies: {
    ball: { position: [0, 5], shapes: [{ circle: 0.5 }] },
    floor: { kind: "static", position: [0, -0.5], shapes: [{ box: [20, 1] }] },
  },
  players: { tom: { part: "astronaut", position: [5, 1] } },
});

/**
 * @param {World} world
 * @param {number} ticks
 */
function stepped(world, ticks) {
  for (let tick = 0; tick < ticks; tick++) world.step();
  return world;
}

test("poses follow the names, and a dropped ball comes to rest on the floor", () => {
  const world = new World(level, 0);
  assert.deepEqual(world.bodyNames(), ["ball", "floor", "tom/suit"]);
  assert.deepEqual(world.poses(), Float64Array.of(0, 5, 0, 0, -0.5, 0, 5, 1, 0));
  assert.ok(Math.abs(stepped(world, 30).body("ball").velocity[1] + 5) < 0.01);
  assert.ok(Math.abs(stepped(world, 120).poses()[1] - 0.5) < 0.02);
});

test("queries name what they meet, nearest first", () => {
  const world = new World(level, 0);
  assert.deepEqual(world.segmentQuery(0, 10, 0, -10), [
    { body: "ball", point: [0, 5.5], normal: [0, 1], distance: 4.5 },
    { body: "floor", point: [0, 0], normal: [0, 1], distance: 10 },
  ]);
  assert.deepEqual(world.pointQuery(0, 4), []);
  assert.equal(world.pointQuery(0, 4, 1)[0].distance, 0.5);
  assert.deepEqual(world.boxQuery(6, 6, -1, 1), ["ball", "tom/suit"]);
});

test("a running world can be built on, and rolled back", () => {
  const world = new World(level, 0);
  const before = world.copy();
  world.placePart("box", "crate", -5, 3);
  assert.equal(world.pointQuery(-5, 3)[0].body.split("/")[0], "box");
  world.removePart("box");
  assert.deepEqual(world.pointQuery(-5, 3), []);
  world.setPosition("tom/suit", 2, 8);
  world.setVelocity("tom/suit", 1, 0);
  world.applyImpulse("tom/suit", 0, 140);
  const { position, velocity } = world.body("tom/suit");
  assert.deepEqual({ position, velocity }, { position: [2, 8], velocity: [1, 2] });
  world.copyFrom(before);
  assert.equal(stepped(world, 90).checksum, stepped(before, 90).checksum);
});

test("a running world gains and loses bodies, joints and ropes", () => {
  const world = new World(level, 0);
  const hook = world.addBody({ kind: "static", position: [-5, 6] });
  const bob = world.addBody({ position: [-5, 4], shapes: [{ circle: 0.5, material: "wood" }] });
  const rod = world.addJoint({ kind: "pin", a: hook, b: bob });
  world.tieRope("leash", { from: hook, to: bob, slack: 1 });
  const height = () => stepped(world, 90).body(bob).position[1];
  assert.ok(Math.abs(height() - 4) < 0.01);
  world.removeJoint(rod);
  assert.ok(Math.abs(height() - 3) < 0.01);
  assert.equal(World.restore(world.snapshot()).pointQuery(-5, 3)[0].body, bob);
  world.setAngle(bob, 1);
  world.setSpin(bob, 2);
  assert.deepEqual([world.body(bob).angle, world.body(bob).spin], [1, 2]);
  world.removeBody(bob);
  assert.throws(() => world.body(bob), /removed/);
  assert.throws(() => world.addBody({ shapes: [{ circel: 1 }] }), /shapes\[0\].*circel/);
  assert.throws(() => world.addJoint({ kind: "pin", a: hook, b: "bal" }), /b: .*"bal"/);
});

test("a recording verifies, with its whole seed, unless it is damaged or of another level", () => {
  const world = new World(level, 2n ** 64n - 1n);
  world.record();
  world.setInput(0, 1, 0.25);
  const replay = stepped(world, 90).replay();
  const verdict = level.verify(replay);
  assert.ok(verdict.ok);
  assert.equal(verdict.accepted.hash, world.checksum);
  assert.equal(verdict.accepted.seed, "18446744073709551615");
  assert.deepEqual(verdict.accepted.outcome.players[0].position, world.body("tom/suit").position);
  assert.equal(new Level({ format: 1 }).verify(replay).ok, false);
  assert.equal(verify(replay.slice(0, -1)).ok, false);
});

test("a recording holds the edits before it, and refuses those during it", () => {
  const world = new World(level, 0);
  world.setVelocity("ball", 3, 0);
  world.record();
  assert.throws(() => world.setVelocity("ball", 0, 0), /stopRecording/);
  const verdict = verify(stepped(world, 10).stopRecording());
  assert.equal(verdict.ok && verdict.accepted.hash, world.checksum);
  world.setVelocity("ball", 0, 0);
});

test("bad input throws its cause, and changes nothing", () => {
  const world = new World(level, 0);
  assert.throws(() => new Level('{"format": 1, "gravty": [0, 1]}'), /gravty/);
  assert.throws(() => new World(level, -1), /seed is -1/);
  assert.throws(() => new World(level, 2n ** 64n), /seed/);
  assert.throws(() => world.setInput(256, 0, 0), /seat is 256/);
  assert.throws(() => world.setInput(0.5, 0, 0), /seat is 0.5/);
  assert.throws(() => world.setInput(0, 2, 0), /thrust is 2/);
  assert.throws(() => world.setVelocity("ball", Number.NaN, 0), /x is NaN/);
  assert.throws(() => world.setPosition("ball", 0, 1e9), /y is 1000000000/);
  assert.throws(() => world.body("bal"), /bal/);
  assert.throws(() => World.restore(world.snapshot().slice(1)), Error);
  assert.equal(stepped(world, 1).checksum, stepped(new World(level, 0), 1).checksum);
});

test("a world that is declared with `using` is freed at the end of its block", () => {
  let escaped;
  {
    using world = new World(level, 0);
    escaped = stepped(world, 1);
    assert.equal(escaped.tick, 1);
  }
  assert.throws(() => escaped.tick, /null pointer/);
});
