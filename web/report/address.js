// What is shown is kept in the address, as in #step=12&frame=2&tab=output, so that it survives Back and a reload.

/** @typedef {{step?: number, frame?: number, tab?: string}} Place Its numbers count from 0, and the address's from 1. */

// Browsers ignore or refuse a page that changes its address many times a second, as playing or a held key would.
const WRITES_AT_ONCE = 8;
const QUIET_MS = 300;
let recentWrites = 0;
let quietTimer = 0;

/** @returns {Place} */
export function readAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const index = (/** @type {string} */ name) => {
    const number = Number(fields.get(name));
    return Number.isInteger(number) && number > 0 ? number - 1 : undefined;
  };
  return { step: index("step"), frame: index("frame"), tab: fields.get("tab") ?? undefined };
}

/** @param {Place} place */
export function writeAddress({ step, frame, tab }) {
  const fields = new URLSearchParams();
  if (step !== undefined) fields.set("step", String(step + 1));
  if (frame !== undefined) fields.set("frame", String(frame + 1));
  if (tab !== undefined) fields.set("tab", tab);
  const write = () => {
    try {
      history.replaceState(null, "", `#${fields}`);
    } catch {
      // A page in a sandboxed frame may not, and works without.
    }
  };
  const isDelayed = recentWrites++ >= WRITES_AT_ONCE;
  if (!isDelayed) write();
  clearTimeout(quietTimer);
  quietTimer = setTimeout(() => {
    recentWrites = 0;
    if (isDelayed) write();
  }, QUIET_MS);
}
