// The dialogs for the clipboard, and for shortcuts that the browser keeps to itself.

import { find } from "../shared/dom.js";
import { copy } from "./notices.js";

/** @import { Connection } from "./connection.js" */
/** @import { Keyboard } from "./keyboard.js" */

/**
 * @param {Connection} connection
 * @param {Keyboard} keyboard
 */
export function setUpDialogs(connection, keyboard) {
  const onClick = (/** @type {string} */ id, /** @type {() => void} */ act) =>
    (find(`#${id}`, HTMLElement).onclick = act);

  const [clipboard, text] = [find("#clipboard", HTMLDialogElement), find("#clipboard-text", HTMLTextAreaElement)];
  const state = find("#clipboard-state", HTMLElement);
  onClick("open-clipboard", () => {
    text.value = state.textContent = "";
    clipboard.showModal();
  });
  onClick("clipboard-in", () => {
    if (!connection.input({ SetClipboard: text.value.toWellFormed() })) {
      state.textContent = "That is over the limit of 4 MB. Nothing was sent.";
      return;
    }
    clipboard.close();
    keyboard.focus();
  });
  onClick("clipboard-out", () => connection.input("GetClipboard"));
  connection.on("Notice", (notice) => (state.textContent = notice));
  connection.on("Clipboard", async (content) => {
    text.value = content;
    text.focus();
    text.select();
    state.textContent = (await copy(content)) ? "It is on your clipboard." : "Press Ctrl+C to copy it.";
  });

  const [shortcut, combo] = [find("#shortcut", HTMLDialogElement), find("#combo", HTMLInputElement)];
  onClick("open-keys", () => {
    shortcut.showModal();
    combo.select();
  });
  onClick("close-shortcut", () => shortcut.close());
  find("form", HTMLFormElement, shortcut).onsubmit = (event) => {
    event.preventDefault();
    shortcut.close();
    keyboard.focus();
    connection.input({ KeyDown: { key: combo.value.trim().toWellFormed(), modifiers: [] } });
    connection.input("ReleaseAll");
  };
}
