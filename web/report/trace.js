// What the page holds of the trace: the timeline's moments, and the pictures, each of which is embedded once.

import { element, find } from "../shared/dom.js";
import { boxAround, markAt, setScreenSize } from "../shared/screen.js";

/**
 * One frame of one step. supervisor/src/report/timeline.rs makes them, and describes the fields.
 * @typedef {object} Moment
 * @property {number} step
 * @property {number} picture
 * @property {import("../shared/screen.js").Size} size
 * @property {import("../shared/screen.js").Rect} area
 * @property {number} ms
 * @property {string | null} name
 * @property {string} phase
 * @property {boolean} isMain
 * @property {boolean} isBlank
 * @property {import("../shared/screen.js").Point | null} point
 * @property {import("../shared/screen.js").Rect[]} candidates
 */

/** @type {Moment[]} */
export const moments = JSON.parse(find("#moments", HTMLScriptElement).text);

/** @type {Map<number, Moment[]>} */
const momentsByStep = new Map();
for (const moment of moments) {
  if (!momentsByStep.has(moment.step)) momentsByStep.set(moment.step, []);
  momentsByStep.get(moment.step)?.push(moment);
}

/** @type {Map<number, HTMLImageElement>} */
const embedded = new Map();
for (const place of [document, find("#pictures", HTMLTemplateElement).content]) {
  for (const image of place.querySelectorAll("img")) {
    if (image.hasAttribute("src")) embedded.set(Number(image.dataset.picture), image);
  }
}

/** @param {number} picture */
export function sourceOf(picture) {
  return embedded.get(picture)?.getAttribute("src") ?? "";
}

/** @param {number} step */
export function momentsOf(step) {
  return momentsByStep.get(step) ?? [];
}

/** @param {Moment} moment */
export function timeOf({ ms }) {
  return `${(ms / 1000).toFixed(2)} s`;
}

/** @param {Moment} moment */
export function captionOf(moment) {
  return `${moment.name ?? moment.phase}, at ${timeOf(moment)}`;
}

/**
 * Shows a moment with its marks in a viewport of the class `cropped`. Its image is reused, so that it does not flicker.
 * @param {HTMLElement} viewport
 * @param {Moment} moment
 */
export function drawMoment(viewport, moment) {
  if (!viewport.firstChild) viewport.append(element("span", { class: "screen" }, element("img", { decoding: "sync" })));
  const [screen, image] = [find(".screen", HTMLElement, viewport), find("img", HTMLImageElement, viewport)];
  const { x, y, width, height } = moment.area;
  for (const [name, value] of Object.entries({ x, y, w: width, h: height })) {
    viewport.style.setProperty(`--${name}`, String(value));
  }
  setScreenSize(screen, moment.size);
  if (image.dataset.picture !== String(moment.picture)) image.src = sourceOf(moment.picture);
  image.dataset.picture = String(moment.picture);
  image.alt = captionOf(moment);
  for (const mark of screen.querySelectorAll(".mark, .box")) mark.remove();
  screen.append(...moment.candidates.map((rect, index) => boxAround(rect, String(index + 1))));
  if (moment.point) screen.append(markAt(moment.point));
}
