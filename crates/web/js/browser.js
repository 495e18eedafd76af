import load from "../wasm/fixmunk.js";

export * from "./index.js";

await load();
