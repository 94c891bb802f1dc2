// Sockets to the server, which connect again by themselves.

/** @import { Input, Request, Updates } from "./protocol.js" */

const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 3000;
/** The server closes a socket that sends more at once. */
const MAX_MESSAGE_BYTES = 4 << 20;

export class Socket {
  /** @type {WebSocket | null} */
  #socket = null;
  #retry = 0;

  /**
   * @param {(data: string | ArrayBuffer) => void} onMessage
   * @param {() => void} onLost
   */
  constructor(onMessage, onLost) {
    this.onMessage = onMessage;
    this.onLost = onLost;
  }

  /**
   * @param {string} path Relative to the page, so that it has the token, and the port that the browser used.
   * @param {number} retryMs
   */
  open(path, retryMs = FIRST_RETRY_MS) {
    this.close();
    const url = new URL(path, location.href);
    url.protocol = url.protocol.replace("http", "ws");
    const socket = (this.#socket = new WebSocket(url));
    socket.binaryType = "arraybuffer";
    socket.onmessage = (event) => {
      retryMs = FIRST_RETRY_MS;
      this.onMessage(event.data);
    };
    socket.onclose = () => {
      this.#retry = setTimeout(() => this.open(path, Math.min(2 * retryMs, LAST_RETRY_MS)), retryMs);
      this.onLost();
    };
  }

  close() {
    clearTimeout(this.#retry);
    if (this.#socket) this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket?.close();
    this.#socket = null;
  }

  /** @param {string} text What is sent while there is no connection is dropped, since it would arrive too late. */
  send(text) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(text);
  }
}

/** The connection to one display at a time. */
export class Connection {
  #updates = new EventTarget();
  #socket = new Socket(
    (data) => this.#receive(data),
    () => this.#emit("Lost", null),
  );

  /**
   * @param {string} id
   * @param {boolean} isThumbnail
   */
  open(id, isThumbnail) {
    this.#socket.open(`displays/${encodeURIComponent(id)}${isThumbnail ? "?thumbnail" : ""}`);
  }

  close() {
    this.#socket.close();
  }

  /**
   * @template {keyof Updates} Kind
   * @param {Kind} kind
   * @param {(update: Updates[Kind]) => void} listener
   */
  on(kind, listener) {
    this.#updates.addEventListener(kind, (event) => listener(/** @type {CustomEvent} */ (event).detail));
  }

  /**
   * @param {Request} request
   * @returns {boolean} False if it is too large.
   */
  send(request) {
    const text = JSON.stringify(request);
    const fits = text.length * 3 <= MAX_MESSAGE_BYTES || new Blob([text]).size <= MAX_MESSAGE_BYTES;
    if (fits) this.#socket.send(text);
    return fits;
  }

  /** @param {Input} input */
  input(input) {
    return this.send({ Input: input });
  }

  /** @param {string | ArrayBuffer} data */
  #receive(data) {
    if (typeof data !== "string") return this.#emit("Frame", data);
    /** @type {string | object} */
    const update = JSON.parse(data);
    const entries = typeof update === "string" ? [[update, null]] : Object.entries(update);
    for (const [kind, content] of entries) {
      // Another try would be refused too.
      if (kind === "Refused") this.close();
      this.#emit(String(kind), content);
    }
  }

  /**
   * @param {string} kind
   * @param {unknown} detail
   */
  #emit(kind, detail) {
    this.#updates.dispatchEvent(new CustomEvent(kind, { detail }));
  }
}
