// The keyboard, as one player's controls.

/** @type {Record<string, [thrust: number, turn: number]>} */
const KEYS = {
  ArrowUp: [1, 0],
  ArrowDown: [-1, 0],
  ArrowLeft: [0, 1],
  ArrowRight: [0, -1],
  KeyW: [1, 0],
  KeyS: [-1, 0],
  KeyA: [0, 1],
  KeyD: [0, -1],
};

/** @type {Set<string>} */
const held = new Set();

addEventListener("keydown", (event) => {
  const isTyping = event.target instanceof HTMLInputElement;
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || !(event.code in KEYS)) return;
  event.preventDefault();
  held.add(event.code);
});
addEventListener("keyup", (event) => held.delete(event.code));
addEventListener("blur", () => held.clear());

/** @returns {[thrust: number, turn: number]} */
export function controls() {
  /** @param {0 | 1} axis */
  const along = (axis) => Math.sign([...held].reduce((sum, key) => sum + KEYS[key][axis], 0));
  return [along(0), along(1)];
}
