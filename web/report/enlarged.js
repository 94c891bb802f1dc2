// The dialog that shows a picture at its real size.

import { element, find } from "../shared/dom.js";

/** @typedef {{screen: HTMLElement, caption: string}} Picture */

export class Enlarged {
  #caption = element("h2", { id: "enlarged-caption", class: "grow" });
  #previous = element("button", {}, "Previous");
  #next = element("button", {}, "Next");
  #fit = element("button", { "aria-pressed": "false" }, "Fit");
  #close = element("button", {}, "Close");
  #buttons = element("div", { class: "row" }, this.#previous, this.#next, this.#fit, this.#close);
  #viewport = element("div", {
    class: "viewport",
    tabindex: "0",
    role: "group",
    "aria-label": "Picture",
    autofocus: "",
  });
  #dialog = element(
    "dialog",
    { id: "enlarged", "aria-labelledby": this.#caption.id },
    element("div", { class: "bar" }, this.#caption, this.#buttons),
    this.#viewport,
  );
  /** @type {Picture[]} */
  #pictures = [];
  #index = 0;

  constructor() {
    document.body.append(this.#dialog);
    this.#close.addEventListener("click", () => this.close());
    this.#fit.addEventListener("click", () => this.#setFitted(this.#fit.ariaPressed === "false"));
    this.#previous.addEventListener("click", () => this.#show(this.#index - 1));
    this.#next.addEventListener("click", () => this.#show(this.#index + 1));
    this.#closeOnBackdrop();
    this.#panByDragging();
  }

  /**
   * @param {Picture[]} pictures Those to flip between.
   * @param {number} index
   * @param {MouseEvent} click What it has hit comes to the middle. For a key, that is a mark or the middle of what shows.
   */
  open(pictures, index, click) {
    const screen = pictures[index]?.screen;
    if (!screen) return;
    const whole = screen.getBoundingClientRect();
    const subject = (screen.querySelector(".mark, .box") ?? screen.parentElement ?? screen).getBoundingClientRect();
    const [x, y] = click.detail ? [click.x, click.y] : [subject.x + subject.width / 2, subject.y + subject.height / 2];
    this.#pictures = pictures;
    this.#previous.hidden = this.#next.hidden = pictures.length < 2;
    this.#setFitted(false);
    this.#show(index);
    this.#dialog.showModal();
    const view = this.#viewport;
    view.scrollTo(
      ((x - whole.x) / whole.width) * view.scrollWidth - view.clientWidth / 2,
      ((y - whole.y) / whole.height) * view.scrollHeight - view.clientHeight / 2,
    );
  }

  close() {
    this.#dialog.close();
  }

  /**
   * Makes a button of each figure's picture.
   * @param {Element} group
   */
  offer(group) {
    const pictures = [...group.querySelectorAll("figure")].map((figure) => ({
      screen: find(".screen", HTMLElement, figure),
      caption: find("figcaption", HTMLElement, figure).textContent,
    }));
    for (const [index, { screen, caption }] of pictures.entries()) {
      const button = element("button", { class: "enlarge", "aria-label": `Enlarge: ${caption}` });
      screen.replaceWith(button);
      button.append(screen);
      button.addEventListener("click", (click) => this.open(pictures, index, click));
    }
  }

  /** @param {number} index */
  #show(index) {
    this.#index = (index + this.#pictures.length) % this.#pictures.length;
    const picture = this.#pictures[this.#index];
    if (!picture) return;
    // The place stays, so that flipping between a baseline and the screen shows their difference.
    const { scrollLeft, scrollTop } = this.#viewport;
    this.#caption.textContent = this.#caption.title = picture.caption;
    this.#viewport.replaceChildren(picture.screen.cloneNode(true));
    this.#viewport.scrollTo(scrollLeft, scrollTop);
  }

  /** @param {boolean} isFitted */
  #setFitted(isFitted) {
    this.#fit.ariaPressed = String(isFitted);
    this.#viewport.classList.toggle("real-size", !isFitted);
  }

  #closeOnBackdrop() {
    let [hasHadClick, beganOnBackdrop] = [false, false];
    this.#dialog.addEventListener("close", () => (hasHadClick = false));
    this.#dialog.addEventListener("pointerdown", (event) => (beganOnBackdrop = event.target === this.#dialog));
    const onClick = (/** @type {MouseEvent} */ event) => {
      // The second half of the double click that opened the dialog lands on whatever is now under the pointer.
      hasHadClick ||= event.detail < 2;
      if (!hasHadClick) event.stopPropagation();
      else if (beganOnBackdrop && event.target === this.#dialog) this.close();
    };
    this.#dialog.addEventListener("click", onClick, { capture: true });
  }

  // Touch, the wheel and the keys scroll it by themselves.
  #panByDragging() {
    const view = this.#viewport;
    let grip = { x: 0, y: 0 };
    view.addEventListener("pointerdown", (event) => {
      if (event.pointerType !== "mouse" || event.button !== 0 || event.target === view) return;
      grip = { x: view.scrollLeft + event.x, y: view.scrollTop + event.y };
      view.setPointerCapture(event.pointerId);
    });
    view.addEventListener("pointermove", (event) => {
      if (view.hasPointerCapture(event.pointerId)) view.scrollTo(grip.x - event.x, grip.y - event.y);
    });
    view.addEventListener("dragstart", (event) => event.preventDefault());
  }
}
