// A sentence for the person, which goes away by itself.

import { find } from "../shared/dom.js";

const BASE_MS = 2500;
const MS_PER_CHARACTER = 50;

const notice = find("#notice", HTMLElement);
let timer = 0;

/** @param {string} text */
export function notify(text) {
  notice.textContent = text;
  notice.hidden = false;
  clearTimeout(timer);
  timer = setTimeout(() => (notice.hidden = true), BASE_MS + MS_PER_CHARACTER * Math.min(text.length, 300));
}

/**
 * @param {string} text
 * @returns {Promise<boolean>} False where the browser forbids it, as it does for a page that is not on localhost.
 */
export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}
