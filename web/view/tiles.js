// The overview: a live tile for each display.

import { element, find } from "../shared/dom.js";
import { Connection } from "./connection.js";
import { drawFrames } from "./frames.js";

const list = find("#tiles", HTMLElement);
/** @type {Map<Element, {id: string, connection: Connection}>} */
const tiles = new Map();

// Only tiles in view are connected, since there can be more displays than a browser allows sockets.
const visibility = new IntersectionObserver((changes) => {
  for (const { target, isIntersecting } of changes) {
    const tile = tiles.get(target);
    if (isIntersecting) tile?.connection.open(tile.id, true);
    else tile?.connection.close();
  }
});

/** @param {string} id */
function addTile(id) {
  const canvas = element("canvas", { "aria-hidden": "true" });
  const [title, action] = [element("h2", { class: "grow" }, id), element("p", { class: "quiet" }, "Connecting…")];
  const heading = element("div", { class: "row" }, title, element("span", { class: "status" }, id));
  const item = element("li", {}, element("a", { class: "panel", href: `#${id}` }, canvas, heading, action));
  const connection = new Connection();
  drawFrames(connection, canvas, () => {});
  connection.on("Welcome", (welcome) => (title.textContent = welcome.title));
  connection.on("Refused", (reason) => (action.textContent = action.title = reason));
  connection.on("Status", (status) => {
    action.textContent = status.control === "Agent" ? (status.action ?? "Idle") : "A person has control";
  });
  tiles.set(item, { id, connection });
  visibility.observe(item);
  return item;
}

/** @param {string[]} ids */
export function showTiles(ids) {
  for (const [item, { id, connection }] of tiles) {
    if (ids.includes(id)) continue;
    connection.close();
    visibility.unobserve(item);
    tiles.delete(item);
    item.remove();
  }
  // Tiles that stay are not moved, which would take the focus from one.
  const known = new Set([...tiles.values()].map((tile) => tile.id));
  ids.toSorted(new Intl.Collator("en", { numeric: true }).compare).forEach((id, index) => {
    if (!known.has(id)) list.insertBefore(addTile(id), list.children[index] ?? null);
  });
  find("#no-displays", HTMLElement).hidden = ids.length > 0;
}
