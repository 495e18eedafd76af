// The page, in headless Chromium.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import sirv from "sirv";
import { Level, World } from "../js/node.js";
import { fixmunk, inProject, MAJOR_TOM, newPage, scratch, serve } from "./support.js";

/** @import { AddressInfo } from "node:net" */
/** @import { TestContext } from "node:test" */
/** @import { Page } from "playwright-core" */

const LIMIT = { timeout: 240_000 };

/** It talks to nothing but the test's own servers. */
const FLAGS = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-gpu",
  "--disable-quic",
  "--disable-sync",
  "--no-proxy-server",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

/** @param {TestContext} t */
async function openPage(t) {
  const files = createServer(sirv(inProject("crates/web"), { dev: true })).listen(0, "127.0.0.1");
  t.after(() => files.close());
  await once(files, "listening");
  const page = await newPage(t, FLAGS);
  await page.goto(`http://127.0.0.1:${/** @type {AddressInfo} */ (files.address()).port}/page/`);
  await page.getByText("alone, tick").waitFor();
  return page;
}

/**
 * Holds a key for some ticks.
 * @param {Page} page
 * @param {string} key
 * @param {number} ticks
 */
async function hold(page, key, ticks) {
  const start = Number(/tick (\d+)/.exec(await page.innerText("#status"))?.[1]);
  await page.keyboard.down(key);
  await page.waitForFunction(
    (end) => Number(/tick (\d+)/.exec(document.body.textContent)?.[1]) >= end,
    start + ticks,
  );
  await page.keyboard.up(key);
}

/**
 * @param {Page} page
 * @param {string} path
 */
async function download(page, path) {
  const [file] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
  await file.saveAs(path);
  return path;
}

/** @param {string[]} args */
const verify = async (...args) => JSON.parse(await fixmunk("verify", "--json", ...args));

test("the page flies alone, and in sync with a native bot", LIMIT, async (t) => {
  const [page, folder] = [await openPage(t), scratch(t)];

  await t.test("keys steer a lone flight, whose replay verifies natively", async () => {
    await hold(page, "ArrowUp", 60);
    const path = await download(page, join(folder, "alone.replay"));
    const { ticks, seed, hash } = await verify(path, "--level", MAJOR_TOM);
    const idle = new World(new Level(readFileSync(MAJOR_TOM, "utf8")), seed);
    while (idle.tick < ticks) idle.step();
    assert.ok(ticks >= 60);
    assert.notEqual(hash, idle.checksum);
  });

  await t.test("a room's replays, the page's and the server's, verify natively", async (t) => {
    const matches = join(folder, "matches");
    const { url, stop } = await serve(t, "--replays", matches);
    await page.fill("#url", `${url}/deck`);
    await page.getByRole("button", { name: "Join" }).click();
    await page.getByText("seat 0").waitFor();
    const steering = async () => {
      for (const key of ["ArrowUp", "ArrowLeft", "KeyW", "KeyD"]) await hold(page, key, 60);
    };
    const bot = fixmunk("bot", `${url}/deck`, "--ticks=240", "--desyncs", folder);
    assert.match((await Promise.all([bot, steering()]))[0], /^player 1: .* in sync/);
    assert.match(await page.innerText("#status"), /^seat 0, .* in sync/);
    // A desync that has been healed would have left its notice.
    assert.equal(await page.innerText("#message"), "");

    const path = await download(page, join(folder, "room.replay"));
    await stop();
    assert.ok((await verify(path)).ticks >= 240);
    const [match] = readdirSync(matches);
    assert.ok((await verify(join(matches, match), "--level", MAJOR_TOM)).ticks >= 240);
  });
});
