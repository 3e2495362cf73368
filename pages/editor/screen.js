// Put the parts on the page, and redraw only those that have changed.

import { drawCards } from "./cards.js";
import { drawGuide, drawMenu, drawNote, drawToolbar } from "./controls.js";
import { el, fill } from "./dom.js";
import { drawHistory, drawRemarks, drawSource } from "./remarks.js";
import { drawAlerts, drawNoPassage, progressText } from "./status.js";
import { drawText } from "./text.js";
import { say, vocabulary } from "./words.js";

const PARTS = [
  "toolbar",
  "progress",
  "note",
  "alerts",
  "passage",
  "notice",
  "labels",
  "keys",
  "popup",
];

export class Screen {
  #drawn = new Map();

  /** `act(command)` makes an event handler of a function of the commands. */
  constructor(act, lookups, records) {
    Object.assign(this, { act, lookups, records });
    this.parts = Object.fromEntries(
      PARTS.map((name) => [name, el("div", { class: `fs-${name}` })]),
    );
    const { toolbar, progress, note, alerts, passage, notice, labels, keys, popup } = this.parts;
    notice.role = "status";
    const bar = el("div", { class: "fs-bar" }, toolbar, progress);
    const desk = el("div", { class: "fs-desk" }, labels, keys);
    const parts = [bar, note, alerts, passage, notice, desk, popup];
    this.root = el("div", { class: "fs-editor", tabindex: -1 }, parts);
  }

  get text() {
    return this.root.querySelector(".fs-text");
  }

  /** Redrawing for nothing would end a drag, a click or a composition that is under way. */
  #part(name, causes, draw) {
    const all = [vocabulary.language, ...causes];
    const before = this.#drawn.get(name);
    if (before?.length === all.length && all.every((one, at) => one === before[at])) return false;
    this.#drawn.set(name, all);
    fill(this.parts[name], draw());
    return true;
  }

  draw(session, commands, seen) {
    const { act, lookups, root } = this;
    const { draft, outbox, queue, refusals, notice, task } = session;
    const { menu, noting, historyOpen } = commands;
    const hadFocus = root.contains(document.activeElement);
    this.#part("toolbar", [], () => drawToolbar(act));
    this.#enable(session, seen);
    const progress = progressText(session);
    this.#part("progress", [progress], () => [
      el("span", { class: "fs-paused" }, say("Click here to use the keys")),
      el("span", {}, progress),
    ]);
    const unsaved = outbox.troubled && outbox.pending.length;
    this.#part("alerts", [unsaved, ...refusals], () => drawAlerts(session, act));
    this.#part("notice", [notice], () => notice);
    this.#part("keys", [task], () => drawGuide(task));
    const edited = draft ? [draft, draft.labels, draft.focus] : [];
    const idle = [queue.state, queue.fault, queue.remaining, outbox.pending.length];
    const scrolled = this.#drawn.get("passage")?.includes(draft) ? (this.text?.scrollTop ?? 0) : 0;
    const moved = this.#part("passage", draft ? [...edited, draft.selection] : idle, () =>
      draft ? [drawSource(draft), drawText(draft)] : drawNoPassage(session),
    );
    this.#part(
      "labels",
      [...edited, historyOpen, lookups.answered],
      () =>
        draft && [
          historyOpen && drawHistory(lookups.history(draft)),
          drawCards(draft, act, lookups),
          drawRemarks(draft, act),
        ],
    );
    if (draft?.passage.task === "events") this.records.draw(draft, this.parts.labels);
    if (moved && draft) {
      this.text.scrollTop = scrolled;
      this.#scrollText();
    }
    if (this.#part("popup", [menu, menu?.cursor], () => menu && drawMenu(menu, act)) && menu) {
      this.#placeMenu();
    }
    if (this.#part("note", [noting], () => noting && drawNote(draft.passage.flag, act)) && noting) {
      root.querySelector(".fs-note input").select();
      root.querySelector(".fs-note input").focus();
    }
    if (hadFocus && !root.contains(document.activeElement)) root.focus({ preventScroll: true });
  }

  #enable(session, seen) {
    const { draft } = session;
    const has = {
      passage: draft,
      seen: draft && seen && !session.reverting,
      undo: session.canRevert("undo"),
      redo: session.canRevert("redo"),
    };
    for (const one of this.parts.toolbar.children) one.ariaDisabled = !has[one.dataset.needs];
    this.root.toggleAttribute("data-ready", Boolean(has.seen));
    this.root.dataset.passage = draft?.passage.id ?? "";
  }

  /** A very long passage scrolls, so that it never pushes the cards out of sight. */
  #scrollText() {
    const { text } = this;
    const wanted = text.querySelector(".fs-caret") ?? text.querySelector("mark[data-focus]");
    const [top, height] = [wanted?.offsetTop ?? 0, text.clientHeight];
    const inSight = top >= text.scrollTop && top + 40 <= text.scrollTop + height;
    if (!inSight) text.scrollTop = top - height / 2;
  }

  #placeMenu() {
    const { root, parts } = this;
    const selected = [...root.querySelectorAll("[data-selected]")].at(-1);
    const anchor = (selected ?? root.querySelector(".fs-row[data-focus]")).getBoundingClientRect();
    const frame = root.getBoundingClientRect();
    const left = Math.min(anchor.left - frame.left, frame.width - parts.popup.offsetWidth);
    parts.popup.style.left = `${Math.max(left, 0)}px`;
    parts.popup.style.top = `${anchor.bottom - frame.top + 4}px`;
    parts.popup.scrollIntoView({ block: "nearest" });
  }
}
