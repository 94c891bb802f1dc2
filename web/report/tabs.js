// A tab for each section that names one in `data-tab`.

import { element, find } from "../shared/dom.js";

export class Tabs {
  #tabs;

  /** @param {(id: string) => void} onChoose Gets the section's id. */
  constructor(onChoose) {
    const bar = find("#tabs", HTMLElement);
    this.#tabs = [...document.querySelectorAll("section")].flatMap((section) => {
      if (!section.dataset.tab) return [];
      const button = element("button", { role: "tab", "aria-controls": section.id }, section.dataset.tab);
      button.addEventListener("click", () => onChoose(section.id));
      section.role = "tabpanel";
      section.ariaLabel = section.dataset.tab;
      return [{ section, button }];
    });
    bar.append(...this.#tabs.map(({ button }) => button));
    bar.role = "tablist";
    bar.hidden = false;
    bar.addEventListener("keydown", (event) => {
      const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (!move || event.altKey) return;
      const at = this.#tabs.findIndex(({ button }) => button === event.target);
      const { button } = this.#tabs.at((at + move) % this.#tabs.length) ?? {};
      button?.focus();
      button?.click();
    });
  }

  /**
   * @param {string | undefined} id
   * @returns {string | undefined} The id, unless the first tab is shown.
   */
  choose(id) {
    const chosen = Math.max(
      0,
      this.#tabs.findIndex(({ section }) => section.id === id),
    );
    for (const [index, { section, button }] of this.#tabs.entries()) {
      section.hidden = index !== chosen;
      button.ariaSelected = String(index === chosen);
      button.tabIndex = index === chosen ? 0 : -1;
    }
    return chosen > 0 ? id : undefined;
  }
}
