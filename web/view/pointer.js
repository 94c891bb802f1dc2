// The person's mouse on the screen.

import { modifiersOf } from "./keyboard.js";

/** @import { Connection } from "./connection.js" */
/** @import { Keyboard } from "./keyboard.js" */

const BUTTONS = ["Left", "Middle", "Right", "Back", "Forward"];
/** Browsers report 50 to 140 pixels for a notch of a wheel, and far smaller amounts for a touchpad. */
const [MIN_NOTCH_PIXELS, NOTCH_PIXELS] = [50, 110];
const LINES_PER_NOTCH = 3;
const MAX_NOTCHES = 100;

/**
 * The display's pixel under the mouse, or else the nearest.
 * @param {HTMLCanvasElement} canvas
 * @param {MouseEvent} event
 */
export function pointOn(canvas, { clientX, clientY }) {
  const box = canvas.getBoundingClientRect();
  const along = (/** @type {number} */ share, /** @type {number} */ pixels) =>
    Math.max(0, Math.min(Math.floor(share * pixels) || 0, pixels - 1));
  return {
    x: along((clientX - box.left) / box.width, canvas.width),
    y: along((clientY - box.top) / box.height, canvas.height),
  };
}

/**
 * @param {Connection} connection
 * @param {HTMLCanvasElement} canvas
 * @param {() => boolean} isWanted Whether the mouse is for the display just now.
 * @param {Keyboard} keyboard
 */
export function forwardPointer(connection, canvas, isWanted, keyboard) {
  const held = new Set();
  const scrolled = { x: 0, y: 0 };
  const send = (/** @type {MouseEvent} */ event, /** @type {"Down" | "Up"} */ press) => {
    const button = BUTTONS[event.button];
    event.preventDefault();
    if (button)
      connection.input({ Button: { button, press, at: pointOn(canvas, event), modifiers: modifiersOf(event) } });
  };

  canvas.onmousedown = (event) => {
    if (!isWanted()) return;
    keyboard.focus();
    held.add(event.button);
    send(event, "Down");
  };
  // A drag goes on, and ends, outside the screen too.
  addEventListener("mouseup", (event) => held.delete(event.button) && send(event, "Up"));
  addEventListener("mousemove", (event) => {
    if (held.size > 0 || (event.target === canvas && isWanted())) connection.input({ Move: pointOn(canvas, event) });
  });
  canvas.oncontextmenu = (event) => isWanted() && event.preventDefault();

  const turnWheel = (/** @type {WheelEvent} */ event) => {
    if (!isWanted() || !canvas.closest(".in-control")) return;
    event.preventDefault();
    const unit = [1, NOTCH_PIXELS / LINES_PER_NOTCH, NOTCH_PIXELS][event.deltaMode] ?? 1;
    const notches = (/** @type {"x" | "y"} */ axis, /** @type {number} */ delta) => {
      const pixels = (scrolled[axis] += delta * unit);
      if (Math.abs(pixels) < MIN_NOTCH_PIXELS) return 0;
      scrolled[axis] = 0;
      return Math.sign(pixels) * Math.max(1, Math.min(Math.round(Math.abs(pixels) / NOTCH_PIXELS), MAX_NOTCHES));
    };
    const [dx, dy] = [notches("x", event.deltaX), notches("y", event.deltaY)];
    if (dx === 0 && dy === 0) return;
    connection.input({ Move: pointOn(canvas, event) });
    connection.input({ Modifiers: modifiersOf(event) });
    connection.input({ Scroll: { dx, dy } });
  };
  canvas.addEventListener("wheel", turnWheel, { passive: false });
}
