// Which of this browser's decisions Undo and Redo would take back next, for each task.

import { Shelf } from "./shelf.js";

const DEPTH = 500;

export class Trail {
  constructor(workspace) {
    this.shelf = new Shelf("localStorage", `${workspace}:trail`);
  }

  // Read afresh each time: another tab may have added to it.
  #stacks(task) {
    return this.shelf.get(task) ?? { undo: [], redo: [] };
  }

  /** `direction` is "undo" or "redo". A step is a decision's `uid` and its `passage`. */
  next(task, direction) {
    return this.#stacks(task)[direction].at(-1);
  }

  decided(task, step) {
    this.shelf.set(task, { undo: [...this.#stacks(task).undo, step].slice(-DEPTH), redo: [] });
  }

  /** The next step was taken back by the decision `step`, which can be taken back in its turn. */
  reverted(task, direction, step) {
    const stacks = this.#stacks(task);
    stacks[direction].pop();
    stacks[direction === "undo" ? "redo" : "undo"].push(step);
    this.shelf.set(task, stacks);
  }

  forget(task, uid) {
    const { undo, redo } = this.#stacks(task);
    const others = (steps) => steps.filter((step) => step.uid !== uid);
    this.shelf.set(task, { undo: others(undo), redo: others(redo) });
  }
}
