// The numbered list of steps, and its filter.

import { find } from "../shared/dom.js";
import { Listbox } from "../shared/listbox.js";

export class StepList {
  #list = find("#list .steps", HTMLElement);
  #filter = find("#filter", HTMLInputElement);
  #empty = find("#list .empty", HTMLElement);
  #listbox;
  items = [...this.#list.children].flatMap((item) => (item instanceof HTMLElement ? [item] : []));

  /** @param {(step: number) => void} onChoose */
  constructor(onChoose) {
    this.#listbox = new Listbox(this.#list, (item) => onChoose(this.items.indexOf(item)));
    for (const item of this.items) {
      item.role = "option";
      // The id is the step's address, to which the browser would scroll the whole page.
      item.removeAttribute("id");
    }
    this.#filter.hidden = this.items.length === 0;
    this.#filter.addEventListener("input", () => this.#applyFilter());
    this.#filter.addEventListener("keydown", (event) => {
      const first = this.#listbox.items()[0];
      if (!first || !["Enter", "ArrowDown"].includes(event.key)) return;
      event.preventDefault();
      const numbered = this.items[Number(this.#filter.value) - 1];
      if (numbered) this.#clearFilter();
      onChoose(this.items.indexOf(numbered ?? first));
      this.#list.focus({ preventScroll: true });
    });
  }

  /** @param {number} step */
  choose(step) {
    const item = this.items[step] ?? null;
    if (item?.hidden) this.#clearFilter();
    const list = this.#list;
    // After a jump, the steps around it should show too.
    if (item) {
      const centred = item.offsetTop + (item.offsetHeight - list.clientHeight) / 2;
      if (Math.abs(centred - list.scrollTop) > list.clientHeight / 2 + item.offsetHeight) list.scrollTop = centred;
    }
    this.#listbox.choose(item);
  }

  #clearFilter() {
    this.#filter.value = "";
    this.#applyFilter();
  }

  #applyFilter() {
    const wanted = this.#filter.value.trim().toLowerCase();
    for (const [index, item] of this.items.entries()) {
      const parts = [...item.querySelectorAll(".words, .status, .action, .place")];
      item.hidden =
        index + 1 !== Number(wanted) && !parts.some((part) => part.textContent.toLowerCase().includes(wanted));
    }
    this.#empty.hidden = this.items.some((item) => !item.hidden);
    if (wanted) this.#empty.textContent = "No step matches.";
  }
}
