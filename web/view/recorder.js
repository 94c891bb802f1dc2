// The recorder's panel: the steps so far, and saving them.

import { element, find } from "../shared/dom.js";
import { Listbox } from "../shared/listbox.js";

/** @import { Connection } from "./connection.js" */
/** @import { Inspector } from "./inspector.js" */
/** @import { Keyboard } from "./keyboard.js" */
/** @import { RecorderCommand, Step, Steps, Updates } from "./protocol.js" */
/** @import { Tabs } from "./tabs.js" */

/** @type {Steps} */
const NOTHING = { is_on: false, is_busy: false, is_full: false, has_gaps: false, file: null, steps: [] };

const button = (/** @type {string} */ id) => find(`#${id}`, HTMLButtonElement);

/**
 * @param {Step} step
 * @param {number} index
 */
function itemFor(step, index) {
  const warning = {
    class: "status unconfirmed",
    title: "No locator picks this, so a replay depends on the window's layout.",
  };
  return element(
    "li",
    { role: "option", "aria-selected": "false", "data-id": String(step.id) },
    element("span", { class: "number" }, String(index + 1)),
    element("span", { class: "words" }, step.yaml),
    ...(step.is_by_position ? [element("span", warning, "position")] : []),
  );
}

export class Recorder {
  #list = find("#recorded", HTMLElement);
  #saved = find("#saved", HTMLElement);
  #state = NOTHING;
  #isLive = false;
  /** Whether `diorama record` is known to be ending, and not merely out of reach. */
  #isEnding = false;

  /**
   * @param {Connection} connection
   * @param {Tabs} tabs
   * @param {Inspector} inspector
   * @param {Keyboard} keyboard
   */
  constructor(connection, tabs, inspector, keyboard) {
    const command = (/** @type {RecorderCommand} */ given) => connection.send({ Recording: given });
    this.listbox = new Listbox(this.#list, () => this.#renderButtons());
    const remove = () => {
      const step = this.#chosen();
      if (step) command({ Delete: step.id });
    };
    this.#list.addEventListener("keydown", (event) => event.key === "Delete" && remove());
    button("delete-step").onclick = remove;
    button("make-secret").onclick = () => command({ MakeSecret: this.#chosen()?.id ?? 0 });
    button("toggle-recording").onclick = () => {
      command(this.#state.is_on ? "Stop" : "Start");
      if (this.#state.is_on) return;
      connection.input("TakeControl");
      keyboard.focus();
    };
    button("add-assertion").onclick = () =>
      inspector.pickAssertion((assertion) => {
        command({ Assert: assertion });
        tabs.select("record");
        button("add-assertion").focus();
      });
    button("save-yaml").onclick = () => command({ Save: "Yaml" });
    button("save-python").onclick = () => command({ Save: "Python" });
    button("finish").onclick = () => {
      this.#isEnding = true;
      command("Finish");
    };

    connection.on("Steps", (steps) => {
      if (steps.is_on && !this.#isLive) tabs.select("record");
      this.#isLive = true;
      this.#show(steps);
    });
    connection.on("File", (file) => this.#download(file));
    connection.on("Closed", () => this.noteClosed());
    connection.on("Lost", () => {
      this.#isLive = false;
      this.#renderButtons();
    });
  }

  clear() {
    this.#isLive = this.#isEnding = false;
    this.#saved.hidden = true;
    this.#show(NOTHING);
  }

  /** The display has closed, which ends `diorama record`. */
  noteClosed() {
    this.#isEnding = true;
  }

  /** @returns {string | null} What to say once `diorama record` has ended. */
  endMessage() {
    const { file } = this.#state;
    return file && this.#isEnding ? `The recording has ended. The terminal says whether ${file} was written.` : null;
  }

  #chosen() {
    return this.#state.steps.find((step) => String(step.id) === this.listbox.chosen?.dataset.id);
  }

  /** @param {Steps} state */
  #show(state) {
    const [before, chosen] = [this.#state.steps, this.#chosen()];
    this.#state = state;
    if (JSON.stringify(before) !== JSON.stringify(state.steps)) {
      const items = state.steps.map(itemFor);
      this.#list.replaceChildren(...items);
      const hasGrown = state.steps.length > before.length;
      // The step after a deleted one takes its place, so that the Delete key can be pressed again.
      const next = chosen && (items.find((item) => Number(item.dataset.id) >= chosen.id) ?? items.at(-1));
      this.listbox.choose(next ?? null);
      if (hasGrown) this.#list.scrollTop = this.#list.scrollHeight;
    }
    const advice = state.is_on
      ? "Use the screen, and each thing that you do shows here as a step."
      : "Start recording, and what you do on the screen becomes a test.";
    Object.assign(find("#no-steps", HTMLElement), { hidden: state.steps.length > 0, textContent: advice });
    find("#recording-state", HTMLElement).textContent = state.is_full
      ? "The limit on steps is reached."
      : state.is_busy
        ? "Writing…"
        : "";
    find("#gaps", HTMLElement).hidden = !state.has_gaps || state.steps.length === 0;
    this.#renderButtons();
  }

  #renderButtons() {
    const { is_on, is_full, file, steps } = this.#state;
    const chosen = this.#chosen();
    const enabled = {
      "toggle-recording": !is_full,
      "add-assertion": !is_full,
      "delete-step": chosen !== undefined,
      "make-secret": chosen?.can_be_secret ?? false,
      "save-yaml": steps.length > 0,
      "save-python": steps.length > 0,
      finish: true,
    };
    for (const [id, isEnabled] of Object.entries(enabled)) button(id).disabled = !isEnabled || !this.#isLive;
    button("toggle-recording").textContent = is_on
      ? "Pause recording"
      : `${steps.length > 0 ? "Resume" : "Start"} recording`;
    button("toggle-recording").classList.toggle("primary", !is_on);
    Object.assign(button("finish"), { hidden: file === null, title: `Write ${file}, and close the display` });
    find("#record-tab", HTMLElement).classList.toggle("recording", is_on && this.#isLive);
    find("#step-tools", HTMLElement).hidden = steps.length === 0;
  }

  /** @param {Updates["File"]} file */
  #download({ name, content, notes }) {
    const url = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
    element("a", { href: url, download: name }).click();
    URL.revokeObjectURL(url);
    Object.assign(this.#saved, {
      hidden: false,
      textContent: [`Your browser has saved ${name}.`, ...notes].join("\n"),
    });
  }
}
