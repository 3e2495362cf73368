// The record of each event on screen. The server groups the whole document for it, so the answer
// is written into the cards when it comes, and no key waits for it.

import { el, fill } from "./dom.js";
import { content } from "./edits.js";
import { ask } from "./server.js";
import { circled } from "./text.js";
import { kindName, roleName, say, vocabulary } from "./words.js";

const SETTLE_MS = 60; // a passage that is passed over at once is not asked about

const withRoles = (event) => ({ ...event, arguments: event.arguments.filter((one) => one.role) });
const plain = (event) => content({ ...event, stage: null, same_as: null });

function facts(record) {
  if (!record) return [[say("Record"), say("None. The words say that it does not happen.")]];
  const line = (roles) =>
    Object.entries(roles).map(([role, words]) => `${roleName(record.type, role)} ${words}`);
  const more = record.more && say("{count} more", { count: record.more });
  return [
    [say("Record"), [kindName({ ...record, trigger: [] }), ...line(record.roles)].join(" · ")],
    [say("Also in"), [...record.elsewhere, more].filter(Boolean).join(" / ")],
    [say("Conflict"), line(record.conflicts).join(" · "), true],
    [say("Correction"), record.corrects && say("Corrects an earlier announcement"), true],
    [say("Correction"), record.corrected && say("Corrected later"), true],
  ].filter(([, text]) => text);
}

export class Records {
  #wanted = null; // {draft, labels}, as on screen
  #answer = null; // the same, with `records`
  #asking = false;
  #others = new WeakMap(); // by draft, then by event: what J goes through, which must stay in order
  #written = new WeakMap();

  constructor(onAnswer) {
    this.onAnswer = onAnswer;
  }

  /** Words that mark each of the document's other records. Undefined until the server has said. */
  othersFor(draft, event) {
    return this.#others.get(draft)?.get(plain(event));
  }

  /** One question at a time, and always about what is on screen by then. */
  async #ask() {
    if (this.#asking) return;
    this.#asking = true;
    await new Promise((resolve) => setTimeout(resolve, SETTLE_MS));
    const asked = this.#wanted;
    const { draft, labels } = asked;
    const question = { passage: draft.passage.id, labels: labels.map(withRoles) };
    const answer = await ask("records", { ...question, covers: vocabulary.covers }).catch(() => {});
    this.#asking = false;
    if (answer?.records.length === labels.length) {
      this.#answer = { ...asked, ...answer };
      const others = this.#others.get(draft) ?? new Map();
      for (const [index, event] of labels.entries()) {
        if (!others.has(plain(event))) others.set(plain(event), answer.records[index].others);
      }
      this.#others.set(draft, others);
      this.onAnswer();
    }
    if (asked !== this.#wanted) this.#ask();
  }

  draw(draft, root) {
    const { labels } = draft;
    if (!labels.length) return;
    if (this.#wanted?.draft !== draft || this.#wanted.labels !== labels) {
      this.#wanted = { draft, labels };
      this.#ask();
    }
    const answer = this.#answer;
    if (answer?.draft !== draft || answer.labels.length !== labels.length) return;
    for (const [index, part] of root.querySelectorAll(".fs-record").entries()) {
      if (this.#written.get(part) === answer) continue;
      this.#written.set(part, answer);
      const { record } = answer.records[index];
      const stage = vocabulary.stages[labels[index].stage ?? record?.stage] ?? say("Stage");
      part.querySelector(".fs-stage").firstChild.data = stage;
      const first = answer.records.findIndex((one) => record && one.record?.place === record.place);
      const again = first >= 0 && first < index && [[say("Record"), `= ${circled(first)}`]];
      const rows = (again || facts(record)).map(([name, text, warning]) => [
        el("dt", { "data-warning": warning }, name),
        el("dd", { lang: "zh" }, text),
      ]);
      fill(part.querySelector("dl"), rows).ariaBusy = answer.labels !== labels;
    }
  }
}
