// The timeline: one slider over all moments, with thumbnails above and the steps below. Each moment is equally wide,
// so that a long wait does not squeeze out the rest.

import { element, find } from "../shared/dom.js";
import { captionOf, drawMoment, moments, momentsOf, timeOf } from "./trace.js";

// It plays in its own time, except that long pauses are cut and no frame flashes by unseen.
const SHORTEST_MS = 80;
const LONGEST_MS = 800;
/** A moment with a mark stays at least this long. */
const MARKED_MS = 400;
const THUMBNAIL_WIDTH = 84;
/** The room that a step's number needs. */
const NUMBER_WIDTH = 34;
/** Where not every step's number fits, the multiples of one of these are shown. */
const STRIDES = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000];
/** Moments that are narrower leave no room for gaps between the steps. */
const DENSE_WIDTH = 6;

export class Timeline {
  #play = element("button", { class: "primary play" }, "Play");
  #position = element("span", { class: "quiet position" });
  #thumbnails = element("div", { class: "thumbnails" });
  #segments = element("div", { class: "segments" });
  #numbers = element("div", { class: "numbers" });
  #playhead = element("div", { class: "playhead" });
  #track = element(
    "div",
    { class: "track", role: "slider", tabindex: "0", "aria-label": "Frame", "aria-valuemin": "1" },
    this.#thumbnails,
    this.#segments,
    this.#numbers,
    this.#playhead,
  );
  #onChoose;
  #index = 0;
  #timer = 0;

  /**
   * @param {HTMLElement[]} items The items of the list of steps.
   * @param {(moment: import("./trace.js").Moment) => void} onChoose
   */
  constructor(items, onChoose) {
    this.#onChoose = onChoose;
    const button = (/** @type {string} */ label, /** @type {string} */ text, /** @type {number} */ move) => {
      const made = element("button", { "aria-label": label, title: label }, text);
      made.addEventListener("click", () => this.#stopAt(this.#index + move));
      return made;
    };
    const buttons = [button("Previous frame", "‹", -1), this.#play, button("Next frame", "›", 1)];
    const section = find("#timeline", HTMLElement);
    section.append(element("div", { class: "controls" }, element("div", { class: "row" }, ...buttons), this.#position));
    section.append(this.#track);
    section.hidden = moments.length === 0;
    this.#track.ariaValueMax = String(moments.length);
    this.#track.style.setProperty("--count", String(moments.length));
    this.#drawSegments(items);
    new ResizeObserver(() => this.#fillWidth()).observe(this.#track);
    this.#listen();
  }

  /** @param {import("./trace.js").Moment | undefined} moment */
  show(moment) {
    this.#playhead.hidden = !moment;
    this.#position.textContent = "No frame";
    if (!moment) return;
    this.#index = moments.indexOf(moment);
    this.#playhead.style.setProperty("--at", String(this.#index));
    this.#position.textContent = `${timeOf(moment)} · ${this.#index + 1} of ${moments.length}`;
    this.#track.ariaValueNow = String(this.#index + 1);
    this.#track.ariaValueText = `Step ${moment.step + 1}: ${captionOf(moment)}`;
  }

  pause() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    this.#play.textContent = "Play";
  }

  #toggle() {
    if (this.#timer) this.pause();
    else this.#playFrom((this.#index + 1) % moments.length);
  }

  /** @param {number} index */
  #playFrom(index) {
    const [moment, next] = [moments[index], moments[index + 1]];
    if (moment) this.#onChoose(moment);
    if (!moment || !next) return this.pause();
    const stay = Math.max(Math.min(next.ms - moment.ms, LONGEST_MS), moment.point ? MARKED_MS : SHORTEST_MS);
    this.#timer = setTimeout(() => this.#playFrom(index + 1), stay);
    this.#play.textContent = "Pause";
  }

  /** @param {number} index */
  #stopAt(index) {
    this.pause();
    const moment = moments[Math.max(0, Math.min(index, moments.length - 1))];
    if (moment) this.#onChoose(moment);
  }

  #listen() {
    const track = this.#track;
    this.#play.addEventListener("click", () => this.#toggle());
    const seek = (/** @type {PointerEvent} */ event) => {
      const { x, width } = track.getBoundingClientRect();
      this.#stopAt(Math.floor(((event.x - x) / width) * moments.length));
    };
    track.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      track.setPointerCapture(event.pointerId);
      seek(event);
    });
    track.addEventListener("pointermove", (event) => track.hasPointerCapture(event.pointerId) && seek(event));
    track.addEventListener("keydown", (event) => {
      const [at, step] = [this.#index, moments[this.#index]?.step ?? 0];
      const later = moments.findIndex((moment) => moment.isMain && moment.step > step);
      /** @type {Record<string, number | undefined>} */
      const places = {
        ArrowLeft: at - 1,
        ArrowRight: at + 1,
        PageUp: moments.findLastIndex((moment) => moment.isMain && moment.step < step),
        PageDown: later < 0 ? moments.length : later,
        Home: 0,
        End: moments.length,
      };
      const place = places[event.key];
      if (event.altKey || (place === undefined && event.key !== " ")) return;
      event.preventDefault();
      if (place === undefined) this.#toggle();
      else this.#stopAt(place);
    });
  }

  /** @param {HTMLElement[]} items */
  #drawSegments(items) {
    for (const [index, moment] of moments.entries()) {
      if (moment.step !== moments[index - 1]?.step) {
        const status = items[moment.step]?.querySelector(".status")?.textContent ?? "";
        const style = `--at: ${index}; --length: ${momentsOf(moment.step).length}`;
        this.#segments.append(element("span", { class: "segment", "data-status": status, style }));
      }
      if (moment.point) this.#segments.append(element("span", { class: "click", style: `--at: ${index}` }));
    }
  }

  // Draws as many thumbnails and numbers as fit, so that a long trace costs no more than a short one.
  #fillWidth() {
    const width = this.#track.clientWidth;
    const count = Math.min(moments.length, Math.floor(width / THUMBNAIL_WIDTH));
    const thumbnails = Array.from({ length: count }, (_, slot) => {
      const thumbnail = element("span", { class: "viewport cropped" });
      const moment = moments[Math.floor(((slot + 0.5) / count) * moments.length)];
      if (moment) drawMoment(thumbnail, moment);
      return thumbnail;
    });
    this.#thumbnails.replaceChildren(...thumbnails);
    this.#track.classList.toggle("dense", width / moments.length < DENSE_WIDTH);

    this.#numbers.replaceChildren();
    const stepCount = this.#segments.querySelectorAll(".segment").length;
    const stride = STRIDES.find((each) => (stepCount / each) * NUMBER_WIDTH <= width) ?? stepCount;
    let free = 0;
    for (const [index, { step }] of moments.entries()) {
      const left = (index / moments.length) * width;
      if (step === moments[index - 1]?.step || (step + 1) % stride > 0) continue;
      if (left < free || left + NUMBER_WIDTH > width) continue;
      this.#numbers.append(element("span", { style: `--at: ${index}` }, String(step + 1)));
      free = left + NUMBER_WIDTH;
    }
  }
}
