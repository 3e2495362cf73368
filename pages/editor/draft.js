// The passage on screen, with the edits that have not been accepted yet.

import { content, gist, mentionsOf } from "./edits.js";
import { isCovered } from "./words.js";

export class Draft {
  /** `kept` is what `toJSON` gave before a reload. */
  constructor(passage, kept = {}) {
    this.passage = passage;
    // Offsets count code points, as Python does; a string's own indexes count UTF-16 units.
    this.characters = Array.from(passage.text);
    this.shown = passage.labels.filter(isCovered);
    this.labels = kept.labels ?? this.shown;
    this.earlier = kept.earlier ?? [];
    this.later = kept.later ?? [];
    this.focus = 0;
    this.selection = null; // {anchor, head}; a caret when the two are equal
  }

  toJSON() {
    const { passage, labels, earlier, later } = this;
    return { passage, labels, earlier, later };
  }

  get touched() {
    return this.earlier.length + this.later.length > 0;
  }

  get mentions() {
    return mentionsOf(this.labels);
  }

  get mention() {
    return this.mentions[this.focus];
  }

  get label() {
    return this.labels[this.mention?.label];
  }

  get selected() {
    const { anchor, head } = this.selection ?? {};
    return anchor === head ? null : [Math.min(anchor, head), Math.max(anchor, head)];
  }

  words([start, end]) {
    const [first] = this.passage.window;
    return this.characters.slice(start - first, end - first).join("");
  }

  isUnchanged(label) {
    return this.shown.some((one) => gist(one) === gist(label));
  }

  /** Apply a function of edits.js to the mention in focus, as one step of Undo. */
  edit(change, ...values) {
    const labels = structuredClone(this.labels);
    const focus = change(labels, this.mention, ...values);
    const changed = labels.map(content).join() !== this.labels.map(content).join();
    if (changed) {
      this.earlier.push({ labels: this.labels, focus: this.focus });
      [this.labels, this.later] = [labels, []];
    }
    const isFocus = (one) => one.label === focus.label && one.argument === focus.argument;
    this.focusOn(focus ? this.mentions.findIndex(isFocus) : this.focus);
    return changed;
  }

  focusOn(index) {
    this.focus = Math.max(Math.min(index, this.mentions.length - 1), 0);
    this.selection = null;
  }

  #steps(direction) {
    return direction === "undo" ? [this.earlier, this.later] : [this.later, this.earlier];
  }

  can(direction) {
    return this.#steps(direction)[0].length > 0;
  }

  step(direction) {
    const [from, to] = this.#steps(direction);
    const { labels, focus } = from.pop();
    to.push({ labels: this.labels, focus: this.focus });
    this.labels = labels;
    this.focusOn(focus);
  }
}
