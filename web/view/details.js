// What the inspector shows about one thing on the screen.

import { element } from "../shared/dom.js";
import { copy, notify } from "./notices.js";

/** @import { Inspected } from "./protocol.js" */

const MIDDLE_ONLY = "A click by this locator lands in its middle, and not on the part that you pointed at.";

/** @param {Inspected} found */
function factsOf({ control, window, rect }) {
  const unknown = control?.unknown_states?.map((state) => `${state} unknown`) ?? [];
  const facts = {
    Value: control?.value,
    States:
      control &&
      [...(control.states.includes("disabled") ? [] : ["enabled"]), ...control.states, ...unknown].join(", "),
    Id: control?.control_id,
    Description: control?.description,
    Window: window,
    Place: `${rect.x}, ${rect.y}, ${rect.width}×${rect.height}`,
  };
  const row = (/** @type {[string, string | null | undefined]} */ [name, value]) =>
    value ? [element("dt", {}, name), element("dd", {}, value)] : [];
  return element("dl", {}, ...Object.entries(facts).flatMap(row));
}

/** @param {Inspected} found */
function locatorOf({ snippets, is_by_position, does_point_matter }) {
  const code = element("pre", { id: "best-locator" }, snippets.yaml);
  const buttons = Object.entries({ Command: snippets.command, YAML: snippets.yaml, Python: snippets.python }).map(
    ([name, text]) => {
      const button = element("button", { "aria-label": `Copy as ${name}` }, name);
      button.onclick = async () => {
        code.textContent = text;
        if (await copy(text)) return notify("Copied.");
        getSelection()?.selectAllChildren(code);
        notify("Press Ctrl+C to copy it.");
      };
      return button;
    },
  );
  const heading = is_by_position
    ? "No locator picks this alone, so this is its position"
    : "Locator, checked to pick it alone";
  return [
    element("h3", {}, heading),
    code,
    ...(does_point_matter ? [element("p", { class: "warning" }, MIDDLE_ONLY)] : []),
    element("div", { class: "row" }, element("span", { class: "quiet" }, "Copy as"), ...buttons),
  ];
}

/**
 * @param {Inspected} found
 * @param {((assertion: object) => void) | null} assert With it, assertions are offered in place of the locator.
 */
export function detailsOf(found, assert) {
  const kind = found.control?.role ?? (found.text === null ? "No control or text here" : "Read from pixels:");
  const title = element("h2", {}, found.text === null ? kind : `${kind} “${found.text}”`);
  if (!assert) return [title, factsOf(found), ...locatorOf(found)];
  const choices = found.assertions.map((assertion) => {
    const button = element("button", { class: "assertion" }, assertion.yaml);
    button.onclick = () => assert(assertion.arguments);
    return button;
  });
  return [title, element("h3", {}, "Choose what to assert"), ...choices];
}
