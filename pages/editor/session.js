// The review itself: which passage is on screen, and what becomes of each decision.

import { Draft } from "./draft.js";
import { Outbox } from "./outbox.js";
import { Queue } from "./queue.js";
import { ask, Refusal } from "./server.js";
import { Shelf } from "./shelf.js";
import { Trail } from "./trail.js";
import { say, vocabulary } from "./words.js";

const RETRY_MS = 500;

export class Session {
  draft = null;
  queue = null;
  refusals = []; // {fault, text, passage}: decisions that were not saved
  notice = "";
  #opening = null; // the id of a passage that was asked for by name

  /** `onChange` redraws; `onPage()` is false while the user is on another page. */
  constructor(workspace, { onChange, onPage }) {
    Object.assign(this, { onChange, onPage });
    this.trail = new Trail(workspace);
    this.drafts = new Shelf("sessionStorage", `${workspace}:draft`);
    this.outbox = new Outbox(workspace, {
      onAnswer: (decision, outcome) => this.#answered(decision, outcome),
      onChange,
    });
  }

  get task() {
    return this.queue.question.filter.task;
  }

  /** An undo or a redo is under way, and the server will say what to show. */
  get reverting() {
    return this.outbox.pendingOn(this.task).some((one) => one.action === "revert");
  }

  /** Review a queue from its head, or from the passage `first`, or from an unfinished edit. */
  start(question, { first, resume }) {
    this.queue?.close();
    this.queue = new Queue(question, {
      busy: () => [
        ...this.outbox.pendingOn(this.task).map((one) => one.passage),
        ...(this.draft ? [this.draft.passage.id] : []),
      ],
      wanted: this.onPage,
      onChange: () => this.#fillScreen(),
    });
    [this.draft, this.notice, this.#opening] = [null, "", first];
    const unfinished = this.drafts.get(this.#draftName("newest"));
    if (first) this.#open(first);
    else if (unfinished && resume) this.#resume(unfinished);
    else this.drafts.remove(this.#draftName("newest"));
    this.queue.refresh();
  }

  // Drafts made under other types would pass for a review of types that were never shown.
  #draftName(name) {
    return `${vocabulary.covers}:${name}`;
  }

  /** Keep the edits on screen through a reload, a skip or a change of queue. */
  keepDraft() {
    if (!this.draft?.touched) return;
    this.drafts.set(this.#draftName(this.draft.passage.id), this.draft.toJSON());
    this.drafts.set(this.#draftName("newest"), this.draft.passage.id);
  }

  #resume(id) {
    const kept = this.drafts.get(this.#draftName(id));
    if (kept) this.#show(kept.passage);
  }

  #show(passage) {
    const kept = this.drafts.get(this.#draftName(passage.id));
    if (kept && decidedOn(kept.passage) === decidedOn(passage)) {
      // The edits go with the suggestions that they were made to, whatever a retrain says now.
      const { decision_id, flag } = passage;
      this.draft = new Draft({ ...kept.passage, decision_id, flag }, kept);
    } else {
      this.drafts.remove(this.#draftName(passage.id));
      this.draft = new Draft(passage);
    }
    this.queue.drop(passage.id);
  }

  /** Show a passage out of turn. The one on screen comes next. */
  #interpose(passage) {
    if (this.draft && this.draft.passage.id !== passage.id) this.queue.putBack(this.draft.passage);
    this.#show(passage);
  }

  #fillScreen() {
    const next = !this.draft && !this.#opening && this.queue.take();
    if (next) this.#show(next);
    this.onChange();
  }

  async #fetch(passage) {
    return (await ask("passage", { task: this.task, passage })).passage;
  }

  /** Open one passage, and take up its suggestions if they are still to come. */
  async #open(id) {
    const { queue } = this;
    const waiting = () =>
      this.#opening === id ||
      (this.draft?.passage.id === id && !this.draft.touched && isUnread(this.draft.passage));
    while (queue === this.queue && this.onPage() && waiting()) {
      const answer = await this.#fetch(id).catch((error) => error);
      if (queue !== this.queue || !waiting()) return;
      if (answer instanceof Refusal) {
        [this.#opening, this.notice] = [null, answer.message];
      } else if (!(answer instanceof Error) && (this.#opening || !isUnread(answer))) {
        this.#opening = null;
        this.#show(answer);
      }
      this.#fillScreen();
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }

  /** Send a decision on the passage on screen, and show the next without waiting. */
  decide(action, details = {}) {
    const { draft, task } = this;
    const { id, span, decision_id, model_version_id } = draft.passage;
    const uid = this.outbox.add({
      ...{ action, task, passage: id, text: draft.words(span), decision_id, model_version_id },
      follows: this.outbox.pendingOn(task).findLast((one) => one.passage === id)?.uid,
      suggested: draft.shown.filter((one) => one.status === "suggested"),
      covers: vocabulary.covers,
      ...details,
    });
    this.trail.decided(task, { uid, passage: id });
    this.drafts.remove(this.#draftName("newest"));
    if (action === "review") this.drafts.remove(this.#draftName(id));
    this.refusals = this.refusals.filter((one) => one.passage !== id);
    this.queue.drop(id);
    if (action !== "skip" && details.note !== null) this.queue.mark(id, true);
    [this.draft, this.notice] = [null, ""];
    this.#fillScreen();
    this.queue.topUp();
  }

  canRevert(direction) {
    return Boolean(this.draft?.can(direction) || this.trail.next(this.task, direction));
  }

  /** Undo or redo: an edit on screen if there is one, else a decision. */
  revert(direction) {
    const { task } = this;
    const step = this.trail.next(task, direction);
    // An undone decision is redone before any edit that was undone earlier.
    const decisionFirst = direction === "redo" && step?.passage === this.draft?.passage.id;
    if (this.draft?.can(direction) && !(step && decisionFirst)) return this.draft.step(direction);
    if (!step) return;
    const { passage } = step;
    const uid = this.outbox.add({ action: "revert", target: step.uid, direction, task, passage });
    this.trail.reverted(task, direction, { uid, passage });
  }

  #answered(decision, { passage, fault }) {
    const shown = decision.task === this.task;
    if (fault) {
      this.trail.forget(decision.task, decision.uid);
      this.refusals.push({ fault, text: decision.text, passage: decision.passage });
      if (shown) this.queue.mark(decision.passage, false);
      if (shown && passage) this.#interpose(passage);
      this.queue.refresh();
    } else if (shown && decision.direction === "undo") {
      this.queue.mark(passage.id, false);
      this.#interpose(passage);
      this.notice = say("Undone. This is the passage as it was before.");
    } else if (shown && decision.direction === "redo") {
      this.queue.drop(passage.id);
      this.queue.mark(passage.id, passage.origin === "review");
      if (this.draft?.passage.id === passage.id) this.draft = null;
      this.notice = say("Redone.");
    }
    if (!this.draft && !this.outbox.pending.length) this.queue.refresh();
    this.#fillScreen();
  }
}

export const isUnread = (passage) => passage.model_version_id === null && !passage.origin;

/** What people have said of a passage. Edits made to something else are not brought back. */
function decidedOn(passage) {
  const decided = passage.labels.filter((one) => one.status !== "suggested");
  return JSON.stringify([passage.span, passage.origin, decided]);
}
