// What the screen asks the server about the passage on it: its history, and edited numerals' values.

import { ask } from "./server.js";

export class Lookups {
  #draft = null;
  #answers = new Map();
  answered = 0;

  constructor(onAnswer) {
    this.onAnswer = onAnswer;
  }

  /** The answer, or null until it has come. Each question is asked once for a draft. */
  #answer(draft, route, details = {}) {
    if (draft !== this.#draft) [this.#draft, this.#answers] = [draft, new Map()];
    const [answers, key] = [this.#answers, route + JSON.stringify(details)];
    if (!answers.has(key)) {
      answers.set(key, null);
      const { task, id } = draft.passage;
      ask(route, { task, passage: id, ...details }).then(
        (answer) => {
          answers.set(key, answer);
          this.answered += 1;
          this.onAnswer();
        },
        () => answers.delete(key),
      );
    }
    return answers.get(key);
  }

  history(draft) {
    return this.#answer(draft, "history")?.steps ?? null;
  }

  reading(draft, { span, category }) {
    const same = (one) => one.category === category && String(one.span) === String(span);
    const known = draft.shown.find(same)?.reading;
    const numerals = [{ span, category, claim: false }];
    return known ?? this.#answer(draft, "readings", { numerals })?.readings[0] ?? null;
  }
}
