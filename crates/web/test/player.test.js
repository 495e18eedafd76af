// The page that `fixmunk render` writes, in headless Chromium.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { fixmunk, newPage, scratch } from "./support.js";

const NAME = "<!--<script><img src=x onerror=alert(1)>";
const BALL = { velocity: [0, 3], shapes: [{ circle: 1 }] };

test("the player steps, scrubs, zooms and shows a body's values", async (t) => {
  const folder = scratch(t);
  const [level, html] = [join(folder, "level.json"), join(folder, "level.html")];
  writeFileSync(level, JSON.stringify({ format: 1, bodies: { [NAME]: BALL } }));
  await fixmunk("render", level, "-o", html, "--ticks", "60", "--view", "-5,-5,5,5");

  const flags = ["--disable-gpu", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND"];
  const page = await newPage(t, flags, { offline: true });
  /** @type {Error[]} */
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  await page.goto(pathToFileURL(html).href);

  await page.locator("#scrub").fill("1");
  await page.keyboard.press("ArrowRight");
  assert.equal(await page.textContent("#tick"), "tick 2");
  await page.click("#back");
  await page.click("#back");
  assert.equal(await page.textContent("#tick"), "tick 0");

  const { width, height } = (await page.locator("canvas").boundingBox()) ?? assert.fail();
  const clickBesideTheBall = () => page.mouse.click(width / 2 + height * 0.13, height / 2);
  await clickBesideTheBall();
  assert.ok(await page.isHidden("#panel"));
  await page.click("#in");
  await clickBesideTheBall();
  assert.equal(await page.textContent("#name"), NAME);
  assert.match(await page.innerText("#values"), /^awake\n.*\n\(0, 0\)\n0\n\(0, 3\)\n0$/);

  await page.click("#play");
  await page.locator("#tick", { hasNotText: "tick 0" }).waitFor();
  assert.deepEqual(errors, []);
});
