// A card for each event or numeral. Its rows are numbered, so that a digit picks one.

import { button, el, keycap } from "./dom.js";
import { circled } from "./text.js";
import { hueOf, isEvent, kindName, roleName, say, vocabulary } from "./words.js";

const percent = (confidence) => `${Math.round(confidence * 100)}%`;

function standing(draft, label) {
  if (!draft.isUnchanged(label)) return el("span", { class: "fs-standing" }, say("Edited"));
  if (label.status !== "suggested") {
    return el("span", { class: "fs-standing" }, vocabulary.statuses[label.status] ?? "");
  }
  if (label.stated) return el("span", { class: "fs-standing" }, say("Read by rule"));
  const confidence = label.confidence ?? 0;
  return el(
    "span",
    { class: "fs-standing", title: say("The model’s confidence") },
    el("span", { class: "fs-meter", style: `--share: ${percent(confidence)}` }),
    percent(confidence),
  );
}

/** `on(row, command)` makes a click handler that puts the focus on the row first. */
function mentionRow(draft, mention, index, on) {
  const label = draft.labels[mention.label];
  const words = draft.words(mention.span);
  const head = mention.argument === null;
  const name = head ? kindName(label) : roleName(label.type, mention.role);
  const remove = { class: "fs-remove", "aria-label": say("Delete “{words}”", { words }) };
  return el(
    "div",
    {
      class: head ? "fs-row fs-head" : "fs-row",
      style: `--hue: ${hueOf(label, mention.role)}`,
      "data-focus": index === draft.focus,
      "data-roleless": !head && !mention.role,
      onclick: on(index, () => {}),
    },
    keycap(String(index + 1)),
    button(
      name,
      null,
      on(index, (commands) => commands.change()),
      { class: "fs-name" },
    ),
    button(
      words,
      null,
      on(index, (commands) => commands.changeBoundary()),
      {
        class: "fs-words",
        lang: "zh",
        title: say("Move the boundary"),
      },
    ),
    button(
      "×",
      null,
      on(index, (commands) => commands.remove()),
      remove,
    ),
  );
}

function numeralFacts(draft, numeral, lookups) {
  const { value, unit, metric, period } = lookups.reading(draft, numeral) ?? {};
  const rule = draft.isUnchanged(numeral) && numeral.rule;
  const facts = [
    [say("Value"), value && `${value} ${unit}`.trim()],
    [say("Metric"), metric],
    [say("Period"), period],
    [say("Rule"), rule && (vocabulary.rules[rule] ?? rule)],
  ].filter(([, fact]) => fact);
  return el(
    "dl",
    {},
    facts.map(([name, fact]) => [el("dt", {}, name), el("dd", {}, fact)]),
  );
}

/** records.js fills in the stage and the facts, once the server has grouped the document. */
function recordPart(event, on) {
  const toggle = (text, key, pressed, command) =>
    button(text, key, on(command), { "aria-pressed": String(Boolean(pressed)) });
  const stage = el("span", { class: "fs-stage" }, vocabulary.stages[event.stage] ?? say("Stage"));
  return el(
    "div",
    { class: "fs-record" },
    el(
      "nav",
      {},
      toggle(stage, "G", event.stage, (commands) => commands.changeStage()),
      toggle(say("Same event"), "J", event.same_as, (commands) => commands.join()),
      toggle(say("Separate"), "N", event.apart, (commands) => commands.separate()),
    ),
    el("dl", {}),
  );
}

function card(draft, label, position, on, lookups) {
  const { mentions } = draft;
  const rows = [...mentions.keys()].filter((index) => mentions[index].label === position);
  const copyOrClaim = on(rows[0], (commands) => commands.copyOrClaim());
  const actions = isEvent(label)
    ? [
        draft.labels.length > 1 && el("span", { class: "fs-number" }, circled(position)),
        button(
          say("Split"),
          "P",
          on(rows[0], (commands) => commands.split()),
        ),
        button(say("Copy"), "C", copyOrClaim),
      ]
    : button(label.claim ? `✓ ${say("Claim")}` : say("Not a claim"), "C", copyOrClaim, {
        "aria-pressed": String(label.claim),
      });
  return el(
    "section",
    { class: "fs-card", "data-focus": rows.includes(draft.focus) },
    rows.map((index) => mentionRow(draft, mentions[index], index, on)),
    !isEvent(label) && numeralFacts(draft, label, lookups),
    el("footer", {}, actions, standing(draft, label)),
    isEvent(label) && recordPart(label, (command) => on(rows[0], command)),
  );
}

export function drawCards(draft, act, lookups) {
  const on = (row, command) =>
    act((commands) => {
      commands.focus(row);
      command(commands);
    });
  const cards = draft.labels.map((label, position) => card(draft, label, position, on, lookups));
  return el("div", { class: "fs-cards", "data-task": draft.passage.task }, cards);
}
