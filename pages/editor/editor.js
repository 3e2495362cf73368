// The review editor. Streamlit calls `mount` at every rerun, so there is one editor to a tab,
// whose listeners are added once and whose saving goes on while another page is shown.

import { Commands } from "./commands.js";
import { commandFor } from "./keys.js";
import { Lookups } from "./lookups.js";
import { Pace } from "./pace.js";
import { Records } from "./records.js";
import { Screen } from "./screen.js";
import { visit } from "./server.js";
import { Session } from "./session.js";
import { mouseSelection } from "./text.js";
import { vocabulary } from "./words.js";

class Editor {
  #shown = null; // the draft that was last drawn
  #acting = false;
  #told = {}; // what the page last asked to have reviewed

  constructor(workspace) {
    const draw = () => this.draw();
    this.workspace = workspace;
    const [act, records] = [(command) => (event) => this.act(command, event), new Records(draw)];
    this.screen = new Screen(act, new Lookups(draw), records);
    this.root = this.screen.root;
    this.pace = new Pace(draw);
    this.session = new Session(workspace, { onChange: draw, onPage: () => this.root.isConnected });
    this.commands = new Commands(this.session, this.pace, records);
    // Capturing on the window comes before Streamlit's own shortcuts.
    const listen = (name, handle) =>
      window.addEventListener(name, (event) => this.root.isConnected && handle(event), true);
    listen("keydown", (event) => this.#keyPressed(event));
    listen("mousedown", (event) => this.#mousePressed(event));
    listen("mouseup", (event) => this.#mouseReleased(event));
    listen("copy", (event) => this.#copied(event));
  }

  update(parent, data) {
    const arrived = this.root.parentNode !== parent;
    const { filter, queue, passage, bulk_changes: bulkChanges } = data;
    const before = this.#told;
    const now = {
      question: JSON.stringify([filter, queue, data.vocabulary.covers]),
      link: `${filter.task} ${passage}`,
      bulkChanges,
    };
    const changed = (name) => now[name] !== before[name];
    this.#told = now;
    Object.assign(vocabulary, data.vocabulary);
    if (arrived) parent.append(this.root);
    if (arrived || Object.keys(now).some(changed)) {
      const first = arrived || changed("link") ? passage : null;
      this.session.start({ filter, queue }, { first, resume: arrived || !changed("question") });
      // The keys work at once, unless the user is in the middle of choosing a filter.
      const choosing = document.activeElement?.closest("[aria-expanded=true], [role=dialog]");
      if (!choosing) this.root.focus({ preventScroll: true });
    }
    this.draw();
  }

  act(command, event) {
    event.stopPropagation();
    this.pace.pressedAt = event.timeStamp;
    this.session.notice = "";
    this.#acting = true;
    command(this.commands);
    this.session.keepDraft();
    this.draw();
    this.#acting = false;
  }

  draw() {
    const { draft } = this.session;
    if (draft !== this.#shown) {
      this.commands.close();
      if (draft) this.pace.shown({ unasked: Boolean(this.#shown) && !this.#acting });
      this.#shown = draft;
    }
    this.screen.draw(this.session, this.commands, this.pace.allows(performance.now()));
  }

  #keyPressed(event) {
    // Enter, held on a button that was reached by Tab, would click it again and again.
    if (event.repeat && event.key === "Enter" && this.root.contains(event.target)) {
      event.preventDefault();
    }
    const command = commandFor(this.commands, event);
    if (!command) return;
    event.preventDefault();
    const before = this.session.draft;
    const focus = before?.focus;
    this.act(command, event);
    if (this.session.draft !== before) this.#reveal(".fs-bar");
    else if (before?.focus !== focus) this.#reveal(".fs-row[data-focus]");
  }

  #reveal(selector) {
    this.root.querySelector(selector)?.scrollIntoView({ block: "nearest" });
  }

  #mousePressed({ target }) {
    // A clicked button that kept the focus would take the next Enter for itself.
    if (!this.root.contains(target) || !target.closest("button")) return;
    setTimeout(() => {
      if (document.activeElement?.matches("button")) this.root.focus({ preventScroll: true });
    });
  }

  #mouseReleased(event) {
    const { draft } = this.session;
    const { text } = this.screen;
    if (!draft || event.button !== 0 || event.target.closest?.(".fs-editor :is(button, input)"))
      return;
    const span = mouseSelection(text, draft);
    const rows = event.target
      .closest?.(".fs-text [data-rows]")
      ?.dataset.rows.split(",")
      .map(Number);
    const act = (command) =>
      this.act(command, { timeStamp: event.timeStamp, stopPropagation() {} });
    if (span) {
      document.getSelection().removeAllRanges();
      act((commands) => commands.select(...span));
    } else if (rows) {
      // Where mentions overlap, each click goes on to the next of them.
      act((commands) => commands.focus(rows[(rows.indexOf(draft.focus) + 1) % rows.length]));
    } else if (this.commands.menu) {
      act((commands) => commands.close());
    }
  }

  #copied(event) {
    const { draft } = this.session;
    if (!draft?.selected || !document.getSelection().isCollapsed) return;
    event.clipboardData.setData("text/plain", draft.words(draft.selected));
    event.preventDefault();
  }
}

let editor = null;

export function mount({ parentElement, data }) {
  if (editor && editor.workspace !== data.workspace) return location.reload();
  visit.reviewer = data.reviewer;
  editor ??= new Editor(data.workspace);
  editor.update(parentElement, data);
}
