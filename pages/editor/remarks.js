// What is said around a passage: where it is from, what else is known of it, and its history.

import { button, el } from "./dom.js";
import { gist, mentionsOf } from "./edits.js";
import { isUnread } from "./session.js";
import { isCovered, isEvent, kindName, roleName, say, vocabulary } from "./words.js";

/** A label on one line. `words` are its mentions', the trigger's first. */
function summary(label, [anchor, ...words]) {
  const details = isEvent(label)
    ? label.arguments.map((one, index) => `${roleName(label.type, one.role)} ${words[index]}`)
    : [label.claim ? say("Claim") : say("Not a claim")];
  return el("li", {}, el("b", {}, kindName(label)), " ", [anchor, ...details].join(" · "));
}

function summaries(draft, labels) {
  const wordsOf = (label) => mentionsOf([label]).map((one) => draft.words(one.span));
  const lines = labels.map((label) => summary(label, wordsOf(label)));
  return el("ul", {}, lines.length ? lines : el("li", {}, say("Nothing here")));
}

export function drawSource({ passage }) {
  const { source, page, company, date, origin, flag, decided_by: author } = passage;
  const decided = [vocabulary.actions[origin], author].filter(Boolean).join(" · ");
  const facts = [source, page && say("page {page}", { page }), company, date].filter(Boolean);
  return el(
    "div",
    { class: "fs-source" },
    el("span", { title: passage.record_id }, facts.join(" · ")),
    origin && el("span", { class: "fs-badge" }, `✓ ${decided}`),
    origin === "opinion" && el("span", { class: "fs-badge" }, say("In double review, not settled")),
    flag !== null && el("span", { class: "fs-badge" }, `⚑ ${flag || vocabulary.actions.flag}`),
  );
}

function emptyRemark({ passage, shown }) {
  if (isUnread(passage)) return say("No model has read this passage yet.");
  if (shown.length || passage.origin) return say("No labels. Accepting says that nothing is here.");
  return say("Nothing is suggested. Accept if nothing is here, or select text to add a label.");
}

export function drawRemarks(draft, act) {
  const { passage, labels } = draft;
  const others = passage.labels.filter((one) => !isCovered(one) && one.status !== "suggested");
  const model = passage.model_labels.filter(isCovered);
  const gists = (some) => some.map(gist).sort().join();
  const disagrees =
    passage.origin && passage.model_version_id !== null && gists(model) !== gists(labels);
  const take = act((commands) => commands.takeModelLabels());
  const remark = (...children) => el("div", { class: "fs-remark" }, children);
  return [
    !labels.length && el("p", { class: "fs-empty" }, emptyRemark(draft)),
    disagrees &&
      remark(
        say("The model now says:"),
        summaries(draft, model),
        button(say("Use this"), "M", take),
      ),
    others.length > 0 &&
      remark(say("Kept, and not part of this review:"), summaries(draft, others)),
  ];
}

function stepLine({ action, author, time, labels, reviewed, flag, model_version_id: model }) {
  const when = new Date(time).toLocaleString(vocabulary.language);
  const facts = [author, when, model && say("model {version}", { version: model })];
  const lines = labels.map((label) => summary(label, label.words));
  return el(
    "li",
    {},
    el("b", {}, vocabulary.actions[action]),
    ` · ${[...facts, flag !== null && `⚑ ${flag}`].filter(Boolean).join(" · ")}`,
    el("ul", {}, lines, reviewed && !labels.length && el("li", {}, say("Nothing here"))),
  );
}

/** `steps` is null until the server has answered. */
export function drawHistory(steps) {
  const none = steps ? say("Nothing has been decided on this passage yet.") : "…";
  return el(
    "section",
    { class: "fs-remark fs-history" },
    el("b", {}, say("History")),
    steps?.length ? el("ol", {}, steps.map(stepLine)) : el("p", {}, none),
  );
}
