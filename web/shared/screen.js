// Pictures of a display, and the marks on them. theme.css describes the markup.

import { element } from "./dom.js";

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{width: number, height: number}} Size */
/** @typedef {Point & Size} Rect */

/**
 * @template {HTMLElement} Kind
 * @param {Kind} target
 * @param {Record<string, number>} variables
 * @returns {Kind}
 */
function withVariables(target, variables) {
  for (const [name, value] of Object.entries(variables)) target.style.setProperty(`--${name}`, String(value));
  return target;
}

/**
 * @param {HTMLElement} screen
 * @param {Size} size
 */
export function setScreenSize(screen, { width, height }) {
  withVariables(screen, { width, height });
}

/**
 * The ring around the point of an action.
 * @param {Point} point
 */
export function markAt({ x, y }) {
  return withVariables(element("span", { class: "mark" }), { x, y });
}

/**
 * An outline. With a label it is one candidate of several.
 * @param {Rect} rect
 * @param {string} [label]
 */
export function boxAround({ x, y, width, height }, label) {
  const box = element("span", label === undefined ? { class: "box" } : { class: "box candidate", "data-label": label });
  return withVariables(box, { x, y, w: width, h: height });
}
