// Drawing a display's frames. supervisor/src/page/frames.rs has their format.

/** @import { Connection } from "./connection.js" */
/** @import { Size } from "../shared/screen.js" */

/** @param {ArrayBuffer} frame */
async function decode(frame) {
  const bytes = new DataView(frame);
  let offset = 1;
  const number = () => bytes.getUint32((offset += 4) - 4, true);
  const size = { width: number(), height: number() };
  const areas = [];
  while (offset < frame.byteLength) {
    const [x, y, length] = [number(), number(), number()];
    const png = new Blob([new Uint8Array(frame, offset, length)], { type: "image/png" });
    areas.push(createImageBitmap(png, { colorSpaceConversion: "none" }).then((bitmap) => ({ x, y, bitmap })));
    offset += length;
  }
  return { size, areas: await Promise.all(areas) };
}

/** A tab in the background asks for no frames. */
async function untilVisible() {
  while (document.hidden) {
    await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
  }
}

/**
 * @param {Connection} connection
 * @param {HTMLCanvasElement} canvas
 * @param {(size: Size) => void} onDrawn
 */
export function drawFrames(connection, canvas, onDrawn) {
  const context = canvas.getContext("2d", { alpha: false });
  // Each frame holds only what has changed since the one before, so they are drawn in their order.
  let drawn = Promise.resolve();
  connection.on("Frame", (frame) => {
    const decoded = decode(frame);
    const draw = async () => {
      const { size, areas } = await decoded;
      if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
      for (const { x, y, bitmap } of areas) {
        context?.drawImage(bitmap, x, y);
        bitmap.close();
      }
      onDrawn(size);
      void untilVisible().then(() => connection.send("Shown"));
    };
    drawn = drawn.then(draw).catch(reportError);
  });
}
