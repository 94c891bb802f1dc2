// The inspector: pointing at things, and typing a locator.

import { element, find } from "../shared/dom.js";
import { boxAround } from "../shared/screen.js";
import { detailsOf } from "./details.js";
import { pointOn } from "./pointer.js";
import { TreeView } from "./tree.js";

/** @import { Point } from "../shared/screen.js" */
/** @import { Connection } from "./connection.js" */
/** @import { Updates } from "./protocol.js" */
/** @import { Tabs } from "./tabs.js" */

const TYPING_PAUSE_MS = 300;

export class Inspector {
  /** Whether the mouse points at things for the inspector, and so does not reach the display. */
  isPicking = false;
  #outlines = find("#outlines", HTMLElement);
  #details = find("#details", HTMLElement);
  #locator = find("#locator", HTMLInputElement);
  #matches = find("#matches", HTMLElement);
  #pick = find("#pick", HTMLButtonElement);
  /** @type {((assertion: object) => void) | null} */
  #assert = null;
  #serial = 0;
  /** The first question whose answer is still wanted. */
  #oldest = 0;
  /** The question whose answer the details keep, while the outline follows the mouse. 0 for none. */
  #pinned = 0;
  #isAwaitingPinned = false;
  #timer = 0;

  /**
   * @param {Connection} connection
   * @param {Tabs} tabs
   * @param {HTMLCanvasElement} canvas
   */
  constructor(connection, tabs, canvas) {
    this.connection = connection;
    this.tabs = tabs;
    this.tree = new TreeView(connection, (subject) => this.#ask(subject, true));
    this.canvas = canvas;
    canvas.addEventListener("mousemove", (event) => this.isPicking && this.#ask(pointOn(canvas, event), false));
    canvas.addEventListener("click", (event) => this.isPicking && this.#ask(pointOn(canvas, event), true));
    this.#pick.onclick = () => this.#setPicking(!this.isPicking);
    this.#locator.oninput = () => {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#search(), TYPING_PAUSE_MS);
    };
    find("#search", HTMLFormElement).onsubmit = (event) => {
      event.preventDefault();
      this.#search();
    };
    tabs.addEventListener("change", () => this.#start());
    connection.on("Welcome", () => this.#start());
    connection.on("Inspected", (answer) => this.#showFound(answer));
    connection.on("Matches", (answer) => this.#showMatches(answer));
  }

  clear() {
    this.#locator.value = "";
    this.tree.clear();
    this.#forget();
  }

  stopPicking() {
    this.#setPicking(false);
  }

  /** @param {(assertion: object) => void} assert Gets the assertion that the person chooses. */
  pickAssertion(assert) {
    this.tabs.select("inspect");
    this.#assert = assert;
    this.#say("Click what to assert, on the screen or in the tree.");
    this.#pick.focus();
  }

  #start() {
    this.#assert = null;
    this.#setPicking(this.tabs.current === "inspect");
    if (this.isPicking) this.tree.refresh();
  }

  /** @param {boolean} isPicking */
  #setPicking(isPicking) {
    this.isPicking = isPicking;
    this.#pick.ariaPressed = String(isPicking);
    this.canvas.parentElement?.classList.toggle("picking", isPicking);
    this.#forget();
  }

  #forget() {
    [this.#oldest, this.#pinned, this.#isAwaitingPinned, this.#matches.hidden] = [++this.#serial, 0, false, true];
    this.#outlines.replaceChildren();
    this.#say(
      this.isPicking
        ? "Point at something on the screen, and click to keep it here."
        : "The mouse now operates the display. Press Point to inspect again.",
    );
  }

  /** @param {string} text */
  #say(text) {
    this.#details.replaceChildren(element("p", { class: "empty" }, text));
  }

  /**
   * @param {Point | string} subject A point, or a control's ref.
   * @param {boolean} pins
   */
  #ask(subject, pins) {
    // The server answers only the latest question, which must not displace a click.
    if (this.#isAwaitingPinned && !pins) return;
    const serial = ++this.#serial;
    if (pins) [this.#pinned, this.#oldest, this.#isAwaitingPinned] = [serial, serial, true];
    this.#details.ariaBusy = String(pins);
    this.connection.send({
      Inspect: typeof subject === "string" ? { Control: { serial, id: subject } } : { Point: { serial, at: subject } },
    });
  }

  /** @param {Updates["Inspected"]} answer */
  #showFound({ serial, found, error }) {
    if (serial < this.#oldest) return;
    this.#matches.hidden = true;
    const isKept = serial === this.#pinned;
    const kept = isKept || this.#pinned === 0 ? [] : this.#outlines.querySelectorAll(".kept");
    const boxes = found ? [boxAround(found.rect)] : [];
    boxes.forEach((box) => box.classList.add(isKept ? "kept" : "hovered"));
    this.#outlines.replaceChildren(...kept, ...boxes);
    if (this.#pinned !== 0 && !isKept) return;
    [this.#isAwaitingPinned, this.#details.ariaBusy] = [false, "false"];
    if (found) this.#details.replaceChildren(...detailsOf(found, this.#assert));
    else this.#say(error ?? "There is no window here.");
    if (isKept && !found) this.#pinned = 0;
    if (isKept && found?.control) this.tree.reveal(found.control.ref);
  }

  #search() {
    clearTimeout(this.#timer);
    this.#forget();
    const locator = this.#locator.value.trim().toWellFormed();
    if (!locator) return;
    Object.assign(this.#matches, { hidden: false, textContent: "Searching…" }).classList.remove("none");
    this.connection.send({ Inspect: { Search: { serial: this.#serial, locator } } });
  }

  /** @param {Updates["Matches"]} answer */
  #showMatches({ serial, rects, error }) {
    if (serial < this.#oldest) return;
    const several = `${rects.length} matches, so a click would be ambiguous. Narrow it, as with within, row or nth.`;
    Object.assign(this.#matches, { hidden: false, textContent: error ?? (rects.length === 1 ? "1 match." : several) });
    this.#matches.classList.toggle("none", error !== null);
    this.#outlines.replaceChildren(
      ...rects.map((rect, index) => boxAround(rect, rects.length > 1 ? String(index + 1) : undefined)),
    );
  }
}
