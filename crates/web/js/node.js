import { readFileSync } from "node:fs";
import { initSync } from "../wasm/fixmunk.js";

export * from "./index.js";

initSync({ module: readFileSync(new URL("../wasm/fixmunk_bg.wasm", import.meta.url)) });
