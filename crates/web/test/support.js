// The fixtures, and the native command that the package is compared with.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { chromium } from "playwright-core";

/** @import { TestContext } from "node:test" */
/** @import { BrowserContextOptions } from "playwright-core" */

export const run = promisify(execFile);

/** @param {string} path From the root of the project. */
export const inProject = (path) => join(import.meta.dirname, "../../..", path);

export const MAJOR_TOM = inProject("fixtures/levels/major-tom.json");

const COMMAND =
  process.env.FIXMUNK ?? join(process.env.CARGO_TARGET_DIR ?? inProject("target"), "debug/fixmunk");

/**
 * Runs the command, which must succeed, and returns its output.
 * @param {string[]} args
 */
export async function fixmunk(...args) {
  return (await run(COMMAND, args, { maxBuffer: 1 << 28 })).stdout;
}

/**
 * A folder that lasts as long as a test.
 * @param {TestContext} test
 */
export function scratch(test) {
  const { path, remove } = mkdtempDisposableSync(join(tmpdir(), "fixmunk-"));
  test.after(remove);
  return path;
}

/**
 * Serves `major-tom` on a free port of loopback, until `stop` or the end of the test.
 * @param {TestContext} test
 * @param {string[]} options
 */
export async function serve(test, ...options) {
  const args = ["serve", MAJOR_TOM, "--listen", "127.0.0.1:0", "--log", "error", ...options];
  const server = spawn(COMMAND, args, { stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(server, "exit");
  const stop = async () => {
    server.kill();
    await exited;
  };
  test.after(stop);
  const [line] = await once(createInterface(server.stdout), "line");
  return { url: String(line).replace("listening on ", ""), stop };
}

/**
 * A blank page in a Chromium that lasts as long as a test.
 * @param {TestContext} test
 * @param {string[]} args Chromium's flags.
 * @param {BrowserContextOptions} [options]
 */
export async function newPage(test, args, options) {
  const executablePath = process.env.CHROMIUM ?? (await run("which", ["chromium"])).stdout.trim();
  const browser = await chromium.launch({ executablePath, args });
  test.after(() => browser.close());
  const page = await browser.newPage(options);
  page.setDefaultTimeout(90_000);
  return page;
}
