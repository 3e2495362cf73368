// Only a passage that has been on screen can be decided on.

const DOUBLE_PRESS_MS = 250;

export class Pace {
  #paintedAt = Infinity;
  #readyAt = -Infinity;
  #frame = 0;
  /** When the key or the click being handled was made, which on a busy page is before now. */
  pressedAt = 0;

  constructor(onReady) {
    this.onReady = onReady;
  }

  /** Another passage has been drawn. One that displaces another unasked gets time to be noticed. */
  shown({ unasked }) {
    this.#paintedAt = Infinity;
    if (unasked) this.#readyAt = performance.now() + DOUBLE_PRESS_MS;
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => {
      this.#paintedAt = performance.now();
      setTimeout(this.onReady, Math.max(this.#readyAt - this.#paintedAt, 0) + 2);
    });
  }

  decided() {
    this.#readyAt = this.pressedAt + DOUBLE_PRESS_MS;
  }

  allows(time = this.pressedAt) {
    return time >= Math.max(this.#paintedAt, this.#readyAt);
  }
}
