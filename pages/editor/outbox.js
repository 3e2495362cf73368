// Decisions on their way to the server: sent in order, and again until each is answered.

import { ask } from "./server.js";
import { Shelf } from "./shelf.js";

const BATCH = 25;
const RETRY_MS = 1000;
const LATE_MS = 2000;

// Not crypto.randomUUID, which a page served to other machines over plain HTTP does not have.
function newUid() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export class Outbox {
  #sending = false;
  #order = 0;

  constructor(workspace, { onAnswer, onChange }) {
    // An entry for each decision, so that two tabs never overwrite each other's.
    this.shelf = new Shelf("localStorage", `${workspace}:outbox`);
    this.pending = this.shelf.values().sort((one, other) => one.order - other.order);
    this.troubled = false; // the server has failed, or is taking long
    this.onAnswer = onAnswer;
    this.onChange = onChange;
    window.addEventListener("beforeunload", (event) => {
      if (this.shelf.unstored.size) event.preventDefault();
    });
    this.#send();
  }

  /** Returns the decision's uid. */
  add(decision) {
    this.#order = Math.max(Date.now(), this.#order + 1);
    const entry = { ...decision, uid: newUid(), order: this.#order };
    this.shelf.set(entry.uid, entry);
    this.pending.push(entry);
    this.#send();
    return entry.uid;
  }

  /** The decisions on a task that the server has not answered yet, oldest first. */
  pendingOn(task) {
    return this.pending.filter((one) => one.task === task);
  }

  async #send() {
    if (this.#sending) return;
    this.#sending = true;
    while (this.pending.length) {
      const late = setTimeout(() => this.#setTroubled(true), LATE_MS);
      const answer = await ask("save", { decisions: this.pending.slice(0, BATCH) }).catch(() => {});
      clearTimeout(late);
      for (const outcome of answer?.outcomes ?? []) {
        const entry = this.pending.shift();
        this.shelf.remove(entry.uid);
        queueMicrotask(() => this.onAnswer(entry, outcome));
      }
      this.#setTroubled(!answer);
      if (!answer) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
    this.#sending = false;
  }

  #setTroubled(troubled) {
    this.troubled = troubled;
    this.onChange();
  }
}
