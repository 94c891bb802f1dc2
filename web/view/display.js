// One display: its screen, who has control of it, and the tools beside it.

import { find } from "../shared/dom.js";
import { markAt, setScreenSize } from "../shared/screen.js";
import { Calls } from "./calls.js";
import { Connection } from "./connection.js";
import { setUpDialogs } from "./dialogs.js";
import { drawFrames } from "./frames.js";
import { Inspector } from "./inspector.js";
import { Keyboard } from "./keyboard.js";
import { notify } from "./notices.js";
import { forwardPointer } from "./pointer.js";
import { Recorder } from "./recorder.js";
import { Tabs } from "./tabs.js";

/** @import { Status } from "./protocol.js" */

const part = (/** @type {string} */ id) => find(`#${id}`, HTMLElement);
const button = (/** @type {string} */ id) => find(`#${id}`, HTMLButtonElement);
const [live, canvas] = [part("live"), find("#live canvas", HTMLCanvasElement)];

const connection = new Connection();
const tabs = new Tabs();
const keyboard = new Keyboard(
  connection,
  () => status.control === "ThisViewer",
  () => button("control").focus(),
);
const calls = new Calls(connection, tabs, render);
const inspector = new Inspector(connection, tabs, canvas);
const recorder = new Recorder(connection, tabs, inspector, keyboard);

/** @type {{id: string | null, isOpen: boolean}} */
let shown = { id: null, isOpen: false };
/** @type {Status} */
let status = { control: "Agent", action: null, under_way: false, mark: null };
let [isLive, canOperate, hasFrame] = [false, false, false];
/** Why the screen is not live. */
let problem = "";

/** @returns {[string, string]} Who has control, and what they are doing. */
function describeState() {
  if (calls.caption) return ["Earlier", calls.caption];
  if (!isLive) return ["Not live", hasFrame ? problem : ""];
  if (status.control === "ThisViewer")
    return ["You have control", "The agent waits. Shift+F8 takes the keys back to this page."];
  if (status.control === "AnotherViewer") return ["Another person has control", "The agent waits."];
  return [
    canOperate ? "Live" : "Live, watching only",
    status.action ? `${status.under_way ? "Now" : "Last"}: ${status.action}` : "",
  ];
}

function render() {
  const [who, action] = describeState();
  const hasControl = isLive && status.control === "ThisViewer";
  if (part("who").textContent !== who) part("who").textContent = who;
  part("who").classList.toggle("passed", who.startsWith("Live"));
  part("action").textContent = part("action").title = action;
  part("stage").classList.toggle("in-control", hasControl);
  part("agent-mark").replaceChildren(...(isLive && status.mark ? [markAt(status.mark)] : []));
  button("control").textContent = hasControl ? "Hand back" : "Take over";
  for (const id of ["control", "open-clipboard", "open-keys"]) button(id).disabled = !isLive || !canOperate;
  find("#keys", HTMLTextAreaElement).disabled = !canOperate;
  live.hidden = !hasFrame || calls.caption !== null;
  live.classList.toggle("stale", !isLive);
  Object.assign(part("no-screen"), { hidden: hasFrame || calls.caption !== null, textContent: problem });
}

/** @param {string} reason */
function goOffline(reason) {
  [isLive, problem] = [false, recorder.endMessage() ?? reason];
  render();
}

/** @param {string | null} title */
function setTitle(title) {
  part("title").textContent = title ?? "Diorama";
  document.title = title ?? "Diorama";
}

/**
 * @param {string | null} id
 * @param {boolean} isOpen
 */
export function showDisplay(id, isOpen) {
  if (id === shown.id && isOpen === shown.isOpen) return;
  if (id !== shown.id) {
    hasFrame = false;
    setTitle(id);
    for (const tool of [calls, inspector, recorder]) tool.clear();
    tabs.select("calls");
  }
  shown = { id, isOpen };
  part("display").hidden = part("tools").hidden = id === null;
  if (id !== null && isOpen) connection.open(id, false);
  else connection.close();
  // The list of displays may tell of the closing first, and then the display's own message is not read.
  if (!isOpen) recorder.noteClosed();
  goOffline(isOpen ? "Connecting…" : `Display ${id} ${hasFrame ? "has closed" : "is not open"}.`);
}

/** Whether the server has ended because the recording has. */
export function hasFinished() {
  return recorder.endMessage() !== null;
}

drawFrames(connection, canvas, (size) => {
  setScreenSize(live, size);
  if (hasFrame) return;
  hasFrame = true;
  render();
});
forwardPointer(connection, canvas, () => canOperate && !inspector.isPicking, keyboard);
setUpDialogs(connection, keyboard);

connection.on("Welcome", (welcome) => {
  [isLive, canOperate, problem] = [true, welcome.access === "Operate", "Connecting…"];
  setTitle(welcome.title);
  tabs.setUnavailable("inspect", welcome.no_inspector);
  tabs.setUnavailable(
    "record",
    welcome.no_inspector ?? (canOperate ? null : "This page only watches, so it cannot record."),
  );
  render();
});
connection.on("Status", (update) => {
  status = update;
  render();
});
connection.on("Notice", notify);
connection.on("Refused", goOffline);
connection.on("Closed", () => goOffline(`Display ${shown.id} has closed.`));
connection.on("Lost", () => isLive && goOffline("The connection is lost. Trying again…"));

button("control").onclick = () => {
  if (status.control === "ThisViewer") return void connection.input("HandBack");
  connection.input("TakeControl");
  calls.backToLive();
  inspector.stopPicking();
  keyboard.focus();
};
button("real-size").onclick = () => {
  button("real-size").ariaPressed = String(part("viewport").classList.toggle("real-size"));
};
// A page that the browser keeps for its Back button would keep its socket, and so control.
addEventListener("pagehide", () => connection.close());
addEventListener("pageshow", (event) => event.persisted && shown.id !== null && connection.open(shown.id, false));
