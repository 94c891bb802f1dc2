// The tree of windows and their controls. A window that exposes none has the texts that OCR reads in it.

import { element, find } from "../shared/dom.js";
import { Listbox } from "../shared/listbox.js";

/** @import { Point } from "../shared/screen.js" */
/** @import { Connection } from "./connection.js" */
/** @import { Tree } from "./protocol.js" */
/** @typedef {{level: number, kind: string, name: string, subject: Point | string | null}} Row */

/**
 * @param {Tree} tree
 * @returns {Row[]}
 */
function rowsOf({ windows }) {
  return windows.flatMap(({ title, controls, texts }) => [
    { level: 1, kind: "window", name: title, subject: null },
    ...controls.map(({ depth, role, name, value, ref }) => ({
      level: depth + 1,
      kind: role,
      name: name || (value ?? ""),
      subject: ref,
    })),
    ...texts.map(([name, { x, y, width, height }]) => ({
      level: 2,
      kind: "text",
      name,
      subject: { x: x + (width >> 1), y: y + (height >> 1) },
    })),
  ]);
}

const levelOf = (/** @type {Element} */ item) => Number(item.ariaLevel);

export class TreeView {
  #list = find("#tree", HTMLElement);
  #notes = find("#tree-notes", HTMLElement);
  /** @type {Map<HTMLElement, Row>} */
  #rows = new Map();

  /**
   * @param {Connection} connection
   * @param {(subject: Point | string) => void} onChoose
   */
  constructor(connection, onChoose) {
    this.connection = connection;
    this.listbox = new Listbox(this.#list, (item) => {
      const subject = this.#rows.get(item)?.subject;
      if (subject) onChoose(subject);
    });
    this.#list.addEventListener("click", ({ target }) => {
      const item = target instanceof HTMLElement && target.matches(".twisty") ? target.parentElement : null;
      if (item) this.#expand(item, item.ariaExpanded === "false");
    });
    this.#list.addEventListener("keydown", (event) => {
      const { chosen } = this.listbox;
      if (!chosen || (event.key !== "ArrowLeft" && event.key !== "ArrowRight")) return;
      event.preventDefault();
      if (event.key === "ArrowRight" || chosen.ariaExpanded === "true")
        this.#expand(chosen, event.key === "ArrowRight");
      else this.#ancestorsOf(chosen)[0]?.click();
    });
    find("#refresh-tree", HTMLElement).onclick = () => this.refresh();
    connection.on("Tree", (tree) => this.#show(tree));
  }

  clear() {
    this.#show({ windows: [], notes: [] });
  }

  refresh() {
    Object.assign(this.#notes, { hidden: this.#rows.size > 0, textContent: "Reading…" });
    this.connection.send({ Inspect: "Tree" });
  }

  /** @param {string} ref */
  reveal(ref) {
    const [item] = [...this.#rows].find(([, row]) => row.subject === ref) ?? [];
    if (item) this.#ancestorsOf(item).forEach((ancestor) => this.#expand(ancestor, true));
    this.listbox.choose(item ?? null);
  }

  /** @param {Tree} tree */
  #show(tree) {
    const rows = rowsOf(tree);
    const itemFor = (/** @type {Row} */ row, /** @type {number} */ index) => {
      const parts = [
        element("span", { class: "twisty", "aria-hidden": "true" }),
        element("span", { class: "quiet" }, row.kind),
        ` ${row.name}`,
      ];
      const item = element(
        "li",
        { role: "treeitem", "aria-level": String(row.level), "aria-selected": "false" },
        ...parts,
      );
      item.style.setProperty("--level", String(row.level - 1));
      if ((rows[index + 1]?.level ?? 0) > row.level) item.ariaExpanded = "true";
      return item;
    };
    this.#rows = new Map(rows.map((row, index) => [itemFor(row, index), row]));
    this.listbox.choose(null);
    this.#list.replaceChildren(...this.#rows.keys());
    const notes = tree.notes.join(" ") || (rows.length > 0 ? "" : "No window is open.");
    Object.assign(this.#notes, { hidden: !notes, textContent: notes });
  }

  /**
   * @param {HTMLElement} item
   * @returns {HTMLElement[]} The nearest first.
   */
  #ancestorsOf(item) {
    const items = [...this.#rows.keys()];
    const parent = items.slice(0, items.indexOf(item)).findLast((other) => levelOf(other) < levelOf(item));
    return parent ? [parent, ...this.#ancestorsOf(parent)] : [];
  }

  /**
   * @param {HTMLElement} item
   * @param {boolean} isExpanded
   */
  #expand(item, isExpanded) {
    if (item.ariaExpanded === null) return;
    item.ariaExpanded = String(isExpanded);
    let collapsedLevel = Infinity;
    for (const other of this.#rows.keys()) {
      other.hidden = levelOf(other) > collapsedLevel;
      if (!other.hidden) collapsedLevel = other.ariaExpanded === "false" ? levelOf(other) : Infinity;
    }
  }
}
