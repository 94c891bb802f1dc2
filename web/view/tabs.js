// The tabs beside the screen.

import { find } from "../shared/dom.js";

/** @typedef {"calls" | "inspect" | "record"} Tab */

/** @type {Tab[]} */
const NAMES = ["calls", "inspect", "record"];

export class Tabs extends EventTarget {
  /** @type {Tab} */
  current = "calls";

  constructor() {
    super();
    NAMES.forEach((name, index) => {
      const tab = find(`#${name}-tab`, HTMLElement);
      tab.onclick = () => this.select(name);
      tab.onkeydown = (event) => {
        const step = { ArrowRight: 1, ArrowLeft: NAMES.length - 1 }[event.key];
        const next = step && NAMES[(index + step) % NAMES.length];
        if (!next) return;
        this.select(next);
        find(`#${next}-tab`, HTMLElement).focus();
      };
    });
    this.select(this.current);
  }

  /** @param {Tab} wanted */
  select(wanted) {
    this.current = wanted;
    for (const name of NAMES) {
      const tab = find(`#${name}-tab`, HTMLElement);
      tab.ariaSelected = String(name === wanted);
      tab.tabIndex = name === wanted ? 0 : -1;
      find(`#${name}-panel`, HTMLElement).hidden = name !== wanted;
    }
    this.dispatchEvent(new Event("change"));
  }

  /**
   * Shows a reason in place of a panel's content, or with none the content again.
   * @param {Tab} name
   * @param {string | null} reason
   */
  setUnavailable(name, reason) {
    const panel = find(`#${name}-panel`, HTMLElement);
    panel.classList.toggle("is-unavailable", reason !== null);
    Object.assign(find(".unavailable", HTMLElement, panel), { hidden: reason === null, textContent: reason });
  }
}
