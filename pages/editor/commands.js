// What the buttons and the keys do. The editor redraws after each.

import * as edits from "./edits.js";
import { boundaryMenu, kindMenu, roleMenu, selectionMenu, stageMenu } from "./menus.js";
import { limitsOf, stepFrom } from "./spans.js";
import { isCovered, isEvent, say } from "./words.js";

const SECOND_DIGIT_MS = 700;

export class Commands {
  menu = null;
  noting = false; // the flag's note is being written
  historyOpen = false;
  #digit = { value: 0, time: -Infinity };

  /** `pace.allows()` says whether a decision now would be on a passage that has been seen. */
  constructor(session, pace, records) {
    Object.assign(this, { session, pace, records });
  }

  get draft() {
    return this.session.draft;
  }

  #decide(action, details) {
    if (!this.draft || this.session.reverting || !this.pace.allows()) return;
    this.pace.decided();
    this.session.decide(action, details);
  }

  accept() {
    const { draft } = this;
    const roleless = draft?.mentions.findIndex((one) => one.argument !== null && !one.role);
    if (!(roleless >= 0)) return this.#decide("review", { labels: draft?.labels });
    this.session.notice = say("Give this argument a role, or delete it, before accepting.");
    this.focus(roleless);
    this.change();
  }

  reject() {
    this.#decide("review", { labels: [] });
  }

  skip() {
    this.#decide("skip");
  }

  /** A null note takes the flag off. */
  flag(note) {
    this.#decide("flag", { note: note?.toWellFormed() ?? null });
  }

  writeNote() {
    this.close();
    this.noting = Boolean(this.draft);
  }

  revert(direction) {
    this.close();
    this.session.revert(direction);
  }

  close() {
    [this.menu, this.noting] = [null, false];
    if (this.draft) this.draft.selection = null;
  }

  focus(index) {
    this.close();
    this.draft.focusOn(index);
  }

  /** Rows are numbered from 1. Two digits in quick succession make one number. */
  focusByDigit(digit, time) {
    const joined = this.#digit.value * 10 + digit;
    const joins = time - this.#digit.time < SECOND_DIGIT_MS && joined <= this.draft.mentions.length;
    const value = joins ? joined : digit || 10;
    this.#digit = { value, time };
    if (value <= this.draft.mentions.length) this.focus(value - 1);
  }

  /** The role of an argument; the type of an event; the category of a numeral. */
  change() {
    if (this.draft.mention?.argument != null) this.menu = roleMenu(this.draft);
    else this.changeKind();
  }

  changeKind() {
    if (this.draft.label) this.menu = kindMenu(this.draft);
  }

  changeBoundary() {
    if (this.draft.label) this.menu = boundaryMenu(this.draft);
  }

  choose(option) {
    option.choose?.();
    this.menu = option.next?.() ?? null;
  }

  /** `side` is 0 for the start and 1 for the end. */
  nudge(side, direction, byWord) {
    const { draft } = this;
    if (!draft.mention) return;
    const { span } = draft.mention;
    const limits = limitsOf(draft, draft.mention);
    const moved = span.with(side, stepFrom(draft, span[side], direction, byWord, limits));
    if (moved[0] < moved[1]) draft.edit(edits.setSpan, moved);
  }

  select(anchor, head) {
    this.draft.selection = { anchor, head };
    this.menu = this.draft.selected ? selectionMenu(this.draft) : null;
  }

  /** The caret begins at the start of the mention in focus. `to` maps its offset to the next. */
  moveCaret(to, extend) {
    const start = (this.draft.mention ?? this.draft.passage).span[0];
    const { anchor, head } = this.draft.selection ?? { anchor: start, head: start };
    this.select(extend ? anchor : to(head), to(head));
  }

  remove() {
    if (this.draft.label) this.draft.edit(edits.remove);
  }

  /** One key serves both tasks: it copies an event, and turns a numeral's claim on or off. */
  copyOrClaim() {
    const { draft } = this;
    if (!draft.label) return;
    if (isEvent(draft.label)) draft.edit(edits.copy);
    else draft.edit((labels, at) => void (labels[at.label].claim = !draft.label.claim));
  }

  split() {
    const { draft } = this;
    if (!draft.label || !isEvent(draft.label) || draft.edit(edits.split)) return;
    this.session.notice = say("No role has two arguments to deal out. Copy the event instead.");
  }

  get #event() {
    const { label } = this.draft;
    return label && isEvent(label) ? label : null;
  }

  changeStage() {
    if (this.#event) this.menu = stageMenu(this.draft);
  }

  /** The event stays a label. Each press goes on to the next record, and the last to none. */
  join() {
    const { draft } = this;
    const event = this.#event;
    if (!event) return;
    const choices = this.records.othersFor(draft, event);
    if (!choices?.length) {
      const none = say("This document has no other record.");
      this.session.notice = choices ? none : say("The records are still being read. Try again.");
      return;
    }
    const now = choices.findIndex((one) => String(one) === String(event.same_as));
    draft.edit(edits.setChoices, { same_as: choices[now + 1] ?? null });
  }

  separate() {
    const event = this.#event;
    const apart = Boolean(event?.same_as) || !event?.apart;
    if (event) this.draft.edit(edits.setChoices, { apart, same_as: null });
  }

  takeModelLabels() {
    const { origin, model_version_id, model_labels } = this.draft.passage;
    if (!origin || model_version_id === null) return;
    const own = structuredClone(model_labels.filter(isCovered));
    this.draft.edit((labels) => void labels.splice(0, Infinity, ...own));
  }
}
