// A list with one tab stop, in which a click or the arrow keys choose an item.

const PAGE_ITEMS = 10;

export class Listbox {
  static #lastId = 0;
  /** @type {HTMLElement | null} */
  chosen = null;

  /**
   * @param {HTMLElement} list Its children are the items, and may change.
   * @param {(item: HTMLElement) => void} onChoose Called when the user chooses one.
   */
  constructor(list, onChoose) {
    this.list = list;
    list.tabIndex = 0;
    if (!list.role) list.role = "listbox";
    const pick = (/** @type {HTMLElement | undefined} */ item) => {
      if (!item) return;
      this.choose(item);
      onChoose(item);
    };
    list.addEventListener("click", (event) => pick(this.items().find((item) => event.composedPath().includes(item))));
    list.addEventListener("keydown", (event) => {
      const items = this.items();
      const at = this.chosen ? items.indexOf(this.chosen) : -1;
      /** @type {Record<string, number | undefined>} */
      const places = {
        ArrowDown: at + 1,
        ArrowUp: at - 1,
        PageDown: at + PAGE_ITEMS,
        PageUp: at - PAGE_ITEMS,
        Home: 0,
        End: items.length,
      };
      const place = places[event.key];
      if (place === undefined || event.target !== list) return;
      event.preventDefault();
      pick(items[Math.max(0, Math.min(place, items.length - 1))]);
    });
  }

  /** @returns {HTMLElement[]} Those that are not hidden. */
  items() {
    return [...this.list.children].flatMap((item) => (item instanceof HTMLElement && !item.hidden ? [item] : []));
  }

  /**
   * Marks an item as chosen, and scrolls the list, but not the page, until it shows.
   * @param {HTMLElement | null} item
   */
  choose(item) {
    this.chosen?.setAttribute("aria-selected", "false");
    this.chosen = item;
    if (!item) return this.list.removeAttribute("aria-activedescendant");
    item.id ||= `item-${++Listbox.#lastId}`;
    item.setAttribute("aria-selected", "true");
    this.list.setAttribute("aria-activedescendant", item.id);
    const [inner, outer] = [item.getBoundingClientRect(), this.list.getBoundingClientRect()];
    this.list.scrollTop += Math.min(inner.top - outer.top, Math.max(0, inner.bottom - outer.bottom));
  }
}
