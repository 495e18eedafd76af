import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { inProject, run, scratch } from "./support.js";

test("the tarball installs elsewhere, where the guide's example runs and has types", async (t) => {
  const cwd = scratch(t);
  const { stdout: tarball } = await run("npm", ["pack", "--silent", inProject("crates/web")], {
    cwd,
  });
  writeFileSync(join(cwd, "package.json"), '{"type": "module"}');
  await run("npm", ["install", "--offline", "--no-audit", `./${tarball.trim()}`], { cwd });

  const packed = (/** @type {string} */ name) =>
    readFileSync(join(cwd, "node_modules/fixmunk", name), "utf8");
  assert.match(packed("LICENSE-MIT") + packed("LICENSE-APACHE"), /Permission.*Apache/s);

  const example = /```js\n(.*?)```/s.exec(packed("README.md"))?.[1];
  writeFileSync(join(cwd, "example.js"), example ?? "");
  assert.match((await run("node", ["example.js"], { cwd })).stdout, /^ball\ntrue\n$/);

  const tsc = inProject("crates/web/node_modules/.bin/tsc");
  const options = ["--noEmit", "--strict", "--allowJs", "--checkJs", "--module", "nodenext"];
  await run(tsc, [...options, "example.js"], { cwd });
});
