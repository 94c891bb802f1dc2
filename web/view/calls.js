// The agent's calls, and the screen as it was at the one that is chosen.

import { element, find } from "../shared/dom.js";
import { Listbox } from "../shared/listbox.js";
import { markAt, setScreenSize } from "../shared/screen.js";
import { notify } from "./notices.js";

/** @import { Connection } from "./connection.js" */
/** @import { Call, Picture } from "./protocol.js" */
/** @import { Tabs } from "./tabs.js" */

const MAX_CALLS = 500;
/** The list follows new calls while it is scrolled to within this of its end. */
const FOLLOW_PIXELS = 40;

/** @param {Call} call */
function itemFor(call) {
  return element(
    "li",
    { role: "option", "aria-selected": "false" },
    element("span", { class: "number" }, String(call.number)),
    element("span", { class: "words" }, call.words),
    element("span", { class: `status ${call.status}` }, call.status),
    element("span", { class: "result quiet message" }, `${call.took_ms} ms. ${call.result}`),
    element("code", { class: "quiet" }, call.source),
  );
}

export class Calls {
  /** @type {string | null} What the earlier screen shows, while it takes the place of the live one. */
  caption = null;
  #list = find("#calls", HTMLElement);
  #past = find("#past", HTMLElement);
  #back = find("#back-to-live", HTMLButtonElement);
  /** @type {WeakMap<Element, Call>} */
  #calls = new WeakMap();
  #isFollowing = true;

  /**
   * @param {Connection} connection
   * @param {Tabs} tabs
   * @param {() => void} onChange Called when the caption has changed.
   */
  constructor(connection, tabs, onChange) {
    this.onChange = onChange;
    this.listbox = new Listbox(this.#list, (item) => {
      const call = this.#calls.get(item);
      if (call?.has_picture) connection.send({ Picture: call.number });
      else this.#showLive();
    });
    const list = this.#list;
    list.onscroll = () => (this.#isFollowing = list.scrollHeight - list.scrollTop - list.clientHeight < FOLLOW_PIXELS);
    list.addEventListener("keydown", (event) => event.key === "Escape" && this.backToLive());
    this.#back.onclick = () => {
      this.backToLive();
      list.focus();
    };
    tabs.addEventListener("change", () => this.backToLive());
    connection.on("Welcome", () => this.clear());
    connection.on("Calls", (calls) => this.#add(calls));
    connection.on("Picture", (picture) => this.#show(picture));
  }

  clear() {
    this.#list.replaceChildren();
    this.#isFollowing = true;
    this.#add([]);
    this.backToLive();
  }

  backToLive() {
    this.listbox.choose(null);
    this.#showLive();
    this.#add([]);
  }

  #showLive() {
    this.caption = null;
    this.#past.hidden = this.#back.hidden = true;
    this.onChange();
  }

  /** @param {Call[]} calls */
  #add(calls) {
    for (const call of calls) this.#calls.set(this.#list.appendChild(itemFor(call)), call);
    while (this.#list.children.length > MAX_CALLS) this.#list.firstElementChild?.remove();
    if (this.#isFollowing && !this.listbox.chosen) this.#list.scrollTop = this.#list.scrollHeight;
    find("#no-calls", HTMLElement).hidden = this.#list.children.length > 0;
  }

  /** @param {Picture} picture */
  #show({ number, png, is_before }) {
    const call = this.listbox.chosen && this.#calls.get(this.listbox.chosen);
    if (call?.number !== number) return;
    if (!png) {
      this.#showLive();
      return notify(`The trace no longer has the screen of call ${number}.`);
    }
    this.caption = `The screen ${is_before ? "before" : "after"} call ${number}: ${call.words}`;
    setScreenSize(this.#past, png[1]);
    const image = element("img", { src: `data:image/png;base64,${png[0]}`, alt: this.caption });
    this.#past.replaceChildren(image, ...(call.point ? [markAt(call.point)] : []));
    this.#past.hidden = this.#back.hidden = false;
    this.onChange();
  }
}
