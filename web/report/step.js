// The chosen step: its picture, the buttons for its other pictures, and its details.

import { element, find } from "../shared/dom.js";
import { captionOf, drawMoment, momentsOf } from "./trace.js";

/** @typedef {import("./trace.js").Moment} StepMoment */

export class StepPane {
  #choices = element("div", { class: "choices", role: "group", "aria-label": "The step's pictures" });
  #offer = element("button", { hidden: "" });
  #caption = element("span", { class: "quiet caption" });
  #viewport = element("button", { class: "viewport cropped enlarge", "aria-label": "Enlarge the picture" });
  #missing = element("p", { class: "empty" });
  #details = element("div", { id: "details", tabindex: "0", role: "group", "aria-label": "Details" });
  #onChoose;
  #name = "";
  #words = "";
  /** @type {HTMLElement | undefined} */
  #item;
  /** @type {Map<StepMoment, HTMLElement>} */
  #buttons = new Map();

  /**
   * @param {(moment: StepMoment) => void} onChoose
   * @param {(picture: import("./enlarged.js").Picture, click: MouseEvent) => void} onEnlarge
   */
  constructor(onChoose, onEnlarge) {
    this.#onChoose = onChoose;
    const tools = element("div", { class: "row tools" }, this.#choices, this.#caption, this.#offer);
    const stage = element("div", { id: "stage" }, tools, this.#viewport, this.#missing);
    find("#step", HTMLElement).append(stage, this.#details);
    this.#viewport.addEventListener("click", (click) => {
      const screen = find(".screen", HTMLElement, this.#viewport);
      onEnlarge({ screen, caption: [this.#name, this.#caption.textContent, this.#words].join(" · ") }, click);
    });
    this.#offer.addEventListener("click", () => find(".enlarge", HTMLElement, this.#details).click());
    const onError = () => this.#explain("The browser could not show this picture. Download this file and open it.");
    this.#viewport.addEventListener("error", onError, { capture: true });
  }

  /**
   * @param {number} step
   * @param {HTMLElement | undefined} item The step's item in the list.
   * @param {StepMoment | undefined} moment
   * @param {Element[]} more Shown below its details.
   */
  show(step, item, moment, more) {
    if (item && item !== this.#item) this.#showStep(step, item, more);
    this.#item = item;
    for (const [own, button] of this.#buttons) button.ariaPressed = String(own === moment);
    this.#caption.textContent = moment ? captionOf(moment) + (moment.isBlank ? ". No window is open." : "") : "";
    if (moment) {
      this.#explain("");
      drawMoment(this.#viewport, moment);
    } else if (!item) {
      this.#explain("Nothing was done on this display.");
    } else {
      this.#explain(item.querySelector(".not-run") ? "This step was not run." : "There is no picture of this step.");
    }
  }

  /** @param {string} reason Why there is no picture, if there is none. */
  #explain(reason) {
    this.#missing.textContent = reason;
    this.#missing.hidden = !reason;
    this.#viewport.hidden = Boolean(reason);
  }

  /**
   * @param {number} step
   * @param {HTMLElement} item
   * @param {Element[]} more
   */
  #showStep(step, item, more) {
    const part = (/** @type {string} */ selector) => find(selector, HTMLElement, item);
    [this.#name, this.#words] = [`Step ${step + 1}`, part(".words").textContent];
    const heading = element("div", { class: "row" }, element("h2", {}, this.#name), part(".status").cloneNode(true));
    this.#details.replaceChildren(heading, element("pre", {}, this.#words), part(".details").cloneNode(true), ...more);
    this.#details.scrollTop = 0;
    // The figures at the end of the details may be out of sight.
    this.#offer.textContent = more[0]?.getAttribute("data-offer") ?? "";
    this.#offer.hidden = !this.#offer.textContent;

    this.#buttons.clear();
    for (const moment of momentsOf(step)) {
      if (!moment.name) continue;
      const button = element("button", {}, moment.name);
      button.addEventListener("click", () => this.#onChoose(moment));
      this.#buttons.set(moment, button);
    }
    this.#choices.replaceChildren(...this.#buttons.values());
    this.#choices.hidden = momentsOf(step).length < 2;
  }
}
