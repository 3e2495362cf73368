// The next passages of one queue, fetched before they are needed.

import { ask, Refusal } from "./server.js";

const LOW = 10;
const WAITING_MS = 200; // while the models are at work and there is nothing to show
const EMPTY_MS = 1500;
const FRESH_MS = 10_000; // how soon a retrain's suggestions reach the passages in hand

export class Queue {
  #asking = false;
  #timer = null;
  #counted = -Infinity;
  #handled = new Set(); // since the question now under way was asked
  #closed = false;

  /** `busy()` lists the passages on screen or being saved; `wanted()` is false off the page. */
  constructor(question, { busy, wanted, onChange }) {
    Object.assign(this, { question, busy, wanted, onChange });
    this.ahead = [];
    this.remaining = null;
    this.state = "loading"; // then "suggesting", "ready" or "unreachable"
    this.fault = null;
    // Some queues hold a passage even after it is reviewed or flagged.
    this.finished = new Set();
    this.lingering = new Set();
  }

  take() {
    const passage = this.ahead.shift();
    if (passage) this.#handled.add(passage.id);
    return passage;
  }

  putBack(passage) {
    this.drop(passage.id);
    this.ahead.unshift(passage);
  }

  drop(id) {
    this.#handled.add(id);
    this.ahead = this.ahead.filter((one) => one.id !== id);
  }

  /** A passage is done with, or with `done` false is open again. */
  mark(id, done) {
    if (done === this.finished.has(id)) return;
    if (done) this.finished.add(id);
    else for (const ids of [this.finished, this.lingering]) ids.delete(id);
    if (this.remaining !== null) this.remaining = Math.max(this.remaining + (done ? -1 : 1), 0);
  }

  topUp() {
    if (this.ahead.length < LOW) this.refresh();
  }

  close() {
    this.#closed = true;
    clearTimeout(this.#timer);
  }

  async refresh() {
    if (this.#asking || this.#closed) return;
    clearTimeout(this.#timer);
    let again = false;
    if (this.wanted()) {
      this.#asking = true;
      again = await this.#fetch();
      this.#asking = false;
      if (this.#closed) return;
      this.onChange();
      this.#count();
    }
    const idle = this.state === "suggesting" ? WAITING_MS : EMPTY_MS;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.refresh(), again ? 0 : this.ahead.length ? FRESH_MS : idle);
  }

  /** Whether the answer held passages that the next question will leave out. */
  async #fetch() {
    this.#handled.clear();
    const exclude = [...this.busy(), ...this.lingering];
    try {
      const { passages, suggesting } = await ask("next", { ...this.question, exclude });
      const fresh = passages.filter((one) => !this.#handled.has(one.id));
      const lingering = fresh.filter(
        (one) => this.finished.has(one.id) && (one.origin === "review" || one.flag !== null),
      );
      for (const one of lingering) this.lingering.add(one.id);
      // Those put back meanwhile keep their place.
      const kept = this.ahead.filter((one) => this.#handled.has(one.id));
      this.ahead = [...kept, ...fresh.filter((one) => !lingering.includes(one))];
      if (this.ahead.length && !this.remaining) this.#counted = -Infinity;
      [this.state, this.fault] = [suggesting ? "suggesting" : "ready", null];
      return this.ahead.length < Math.min(LOW, passages.length);
    } catch (error) {
      [this.state, this.fault] = ["unreachable", error instanceof Refusal ? error.message : null];
      return false;
    }
  }

  async #count() {
    if (performance.now() - this.#counted < (this.ahead.length ? FRESH_MS : EMPTY_MS)) return;
    this.#counted = performance.now();
    const finished = this.finished.size;
    const answer = await ask("remaining", this.question).catch(() => {});
    if (!answer || this.#closed) return;
    const since = this.finished.size - finished + this.lingering.size;
    this.remaining = Math.max(answer.remaining - since, 0);
    this.onChange();
  }
}
