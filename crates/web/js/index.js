// What the package exports. `browser.js` and `node.js` load the module first, each in its own way.

// The classes work with `using`, whose types TypeScript does not load by default.
/// <reference lib="esnext.disposable" preserve="true" />

export { botInput, Client, capSimd, Level, verify, World } from "../wasm/fixmunk.js";
export { Room } from "./room.js";

/** @typedef {import("../wasm/fixmunk.js").BodyState} BodyState */
/** @typedef {import("../wasm/fixmunk.js").Hit} Hit */
/** @typedef {import("../wasm/fixmunk.js").Input} Input */
/** @typedef {import("../wasm/fixmunk.js").Notice} Notice */
/** @typedef {import("../wasm/fixmunk.js").Point} Point */
/** @typedef {import("../wasm/fixmunk.js").Shape} Shape */
/** @typedef {import("../wasm/fixmunk.js").Verdict} Verdict */
/** @typedef {import("../wasm/fixmunk.js").WorldEvent} WorldEvent */
