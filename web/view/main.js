// The page: it follows the list of displays, and shows all of them or the one that the address names.

import { find } from "../shared/dom.js";
import { Socket } from "./connection.js";
import { hasFinished, showDisplay } from "./display.js";
import { showTiles } from "./tiles.js";

const offline = find("#offline", HTMLElement);
/** @type {{ids: string[], only: string | null} | null} */
let displays = null;

function show() {
  if (!displays) return;
  const id = displays.only ?? (location.hash.slice(1) || null);
  find("#home", HTMLElement).hidden = id === null || displays.only !== null;
  find("#overview", HTMLElement).hidden = id !== null;
  showTiles(displays.ids);
  showDisplay(id, id !== null && displays.ids.includes(id));
}

/** A server that has been started again has another token, which no new try will bring. */
async function explainLoss() {
  if (hasFinished()) return socket.close();
  const response = await fetch("./", { method: "HEAD" }).catch(() => null);
  const isOutdated = response?.status === 403;
  offline.textContent = isOutdated
    ? "This address no longer works. Open the one that Diorama printed when it was started again."
    : "The connection to Diorama is lost. Trying again…";
  offline.hidden = isConnected;
}

let isConnected = false;
const socket = new Socket(
  (message) => {
    displays = JSON.parse(String(message));
    offline.hidden = isConnected = true;
    show();
  },
  () => {
    isConnected = false;
    void explainLoss();
  },
);
find("#home", HTMLElement).hidden = true;
socket.open("displays");
addEventListener("hashchange", show);
