// The person's keyboard. Their system has applied their layout, so a key is passed on as the symbol that it gave.

import { find } from "../shared/dom.js";

/** @import { Connection } from "./connection.js" */

/** The keys that are for apps. Modifiers, locks and media keys must not take control. */
const NAMED = /^(Enter|Tab|Backspace|Delete|Insert|Escape|ContextMenu|Pause|Arrow\w+|Home|End|Page(Up|Down)|F\d+)$/;
const IS_MAC = /Mac|iPhone|iPad/.test(navigator.userAgent);
/** The server takes 4,096 bytes at once. */
const TEXT_CHARACTERS = 1000;

/**
 * By the names that `key` takes. On a Mac, Command does what Control does in Linux and Windows programs.
 * @param {KeyboardEvent | MouseEvent} event
 */
export function modifiersOf(event) {
  // Windows reports AltGr as Control and Alt.
  const isAltGraph = event.getModifierState("AltGraph");
  const held = {
    ctrl: (event.ctrlKey && !isAltGraph) || (IS_MAC && event.metaKey),
    alt: event.altKey && !isAltGraph,
    super: event.metaKey && !IS_MAC,
    shift: event.shiftKey,
  };
  return Object.entries(held).flatMap(([name, isHeld]) => (isHeld ? [name] : []));
}

/**
 * @param {KeyboardEvent} event
 * @returns {{key: string, modifiers: string[]} | {text: string} | null}
 */
function translate(event) {
  const { key, code } = event;
  const modifiers = modifiersOf(event);
  const others = modifiers.filter((name) => name !== "shift");
  if (NAMED.test(key)) return { key, modifiers };
  if (key === " ") return { key: "space", modifiers };
  if ([...key].length !== 1) return null;
  if (/^[a-z]$/i.test(key)) {
    // Caps Lock is not forwarded, and must not add Shift to a shortcut.
    return {
      key: key.toLowerCase(),
      modifiers: others.length > 0 ? modifiers : key === key.toUpperCase() ? ["shift"] : [],
    };
  }
  // On a Mac, Option types further characters.
  if (IS_MAC && others.join() === "alt") return { text: key };
  // Whether a symbol needs Shift differs between layouts, and the display knows for its own.
  if (/^[!-~]$/.test(key)) return { key, modifiers: others };
  if (others.length === 0) return { text: key };
  // By the physical key, ctrl+c copies in a Cyrillic or Greek layout too.
  const latin = /^(?:Key|Digit)(.)$/.exec(code)?.[1];
  return latin ? { key: latin.toLowerCase(), modifiers } : null;
}

export class Keyboard {
  #field = find("#keys", HTMLTextAreaElement);
  /** @type {Map<string, string>} The name under which each key went down, since its symbol may change meanwhile. */
  #down = new Map();

  /**
   * @param {Connection} connection
   * @param {() => boolean} hasControl
   * @param {() => void} leave Moves the focus off the screen.
   */
  constructor(connection, hasControl, leave) {
    this.connection = connection;
    const field = this.#field;
    field.onkeydown = (event) => {
      if (event.key === "F8" && event.shiftKey) {
        event.preventDefault();
        return leave();
      }
      // Someone who tabs through the page does not mean to take control.
      const isPassing = event.key === "Tab" && !hasControl();
      if (!event.isComposing && !isPassing && event.keyCode !== 229) this.#press(event);
    };
    field.onkeyup = (event) => this.#release(event);
    field.onblur = () => {
      this.#down.clear();
      connection.input("ReleaseAll");
    };
    // Dead keys, input methods, emoji pickers and on-screen keyboards put their text into the field.
    field.addEventListener("input", (event) => !(event instanceof InputEvent && event.isComposing) && this.#takeText());
    field.addEventListener("compositionstart", () => field.classList.add("composing"));
    field.addEventListener("compositionend", () => this.#takeText());
  }

  focus() {
    this.#field.focus({ preventScroll: true });
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const stroke = translate(event);
    if (!stroke) return void this.connection.input({ Modifiers: modifiersOf(event) });
    event.preventDefault();
    if ("text" in stroke) return this.#type(stroke.text);
    this.#down.set(event.code, stroke.key);
    this.connection.input({ KeyDown: stroke });
    // A Mac reports no release of a key while Command is down.
    if (IS_MAC && event.metaKey) this.#release(event);
  }

  /** @param {KeyboardEvent} event */
  #release(event) {
    const key = this.#down.get(event.code);
    this.#down.delete(event.code);
    if (key) this.connection.input({ KeyUp: key });
    this.connection.input({ Modifiers: modifiersOf(event) });
    // Releasing Alt by itself opens the menu of some browsers.
    if (event.key === "Alt") event.preventDefault();
  }

  #takeText() {
    const text = this.#field.value;
    this.#field.value = "";
    this.#field.classList.remove("composing");
    this.#type(text);
  }

  /** @param {string} text */
  #type(text) {
    const characters = [...text.toWellFormed()];
    // Shift or Option has done its part in choosing the characters, and would change them again.
    if (characters.length > 0) this.connection.input({ Modifiers: [] });
    while (characters.length > 0) this.connection.input({ Text: characters.splice(0, TEXT_CHARACTERS).join("") });
  }
}
