// The passage among its neighbours, with its mentions highlighted and the selection drawn.

import { el } from "./dom.js";
import { sameSpan } from "./edits.js";
import { hueOf, isEvent, kindName, roleName, say, TRIGGER } from "./words.js";

const LANES = 3;
const UNIT = /^[百千万亿萬億]*(?:[美港]?元|[%％股倍年月日])?/;

export const circled = (index) =>
  index < 20 ? String.fromCharCode(0x2460 + index) : `(${index + 1})`;

function tagName(label, role) {
  if (!isEvent(label))
    return label.claim ? `${kindName(label)} · ${say("Claim")}` : kindName(label);
  return role === TRIGGER ? kindName(label) : roleName(label.type, role);
}

/** One mark for each span and name, each underlined in the first lane that is free. */
function marksOf(draft) {
  const marks = [];
  draft.mentions.forEach(({ label, role, span }, index) => {
    const name = tagName(draft.labels[label], role);
    let mark = marks.find((one) => one.name === name && sameSpan(one.span, span));
    if (!mark) {
      const taken = marks.filter((one) => one.span[0] < span[1] && span[0] < one.span[1]);
      let lane = 0;
      while (taken.some((one) => one.lane === lane)) lane += 1;
      const hue = hueOf(draft.labels[label], role);
      // A tag between a numeral and its unit would make the figure hard to read.
      const rest = isEvent(draft.labels[label])
        ? ""
        : draft.words([span[1], draft.passage.span[1]]);
      const tagAt = span[1] + UNIT.exec(rest)[0].length;
      marks.push((mark = { name, span, lane, hue, role, tagAt, labels: [], rows: [] }));
    }
    mark.labels.push(label);
    mark.rows.push(index);
  });
  return marks;
}

function underlines(marks) {
  const lines = marks.map(({ hue, lane }) => {
    const colour = `oklch(0.62 0.16 ${hue})`;
    const place = `left 0 bottom ${(LANES - 1 - (lane % LANES)) * 3}px / 100% 2px no-repeat`;
    return `linear-gradient(${colour}, ${colour}) ${place}`;
  });
  return `--hue: ${marks.at(-1).hue}; --lines: ${lines.join(", ")}`;
}

// A tag's words are drawn by the style sheet, so they are never part of a selection.
function tag(draft, mark) {
  const numbered = draft.labels.length > 1 && draft.passage.task === "events";
  return el("span", {
    class: "fs-tag",
    style: `--hue: ${mark.hue}`,
    "data-name": mark.name + (numbered ? ` ${mark.labels.map(circled).join("")}` : ""),
    "data-rows": mark.rows.join(),
    "data-focus": mark.rows.includes(draft.focus),
    "data-other": numbered && !mark.labels.includes(draft.mention.label),
  });
}

export function drawText(draft) {
  const { passage, selected, selection } = draft;
  const marks = marksOf(draft);
  const cuts = [
    ...passage.window,
    ...passage.span,
    ...marks.flatMap((one) => [...one.span, one.tagAt]),
  ];
  if (selection) cuts.push(selection.anchor, selection.head);
  const edges = [...new Set(cuts)].sort((one, other) => one - other);
  const [before, own, after] = [[], [], []];
  const blockAt = (at) => (at < passage.span[0] ? before : at < passage.span[1] ? own : after);
  edges.forEach((start, index) => {
    const holds = (span) => span && span[0] <= start && start < span[1];
    const over = marks.filter((one) => holds(one.span));
    const attributes = {
      "data-selected": Boolean(holds(selected)),
      "data-focus": over.some((one) => one.rows.includes(draft.focus)),
      "data-trigger": over.some((one) => one.role === TRIGGER),
      "data-rows": over.length > 0 && over.flatMap((one) => one.rows).join(),
      style: over.length > 0 && underlines(over),
    };
    const words = draft.words([start, edges[index + 1] ?? start]);
    const ended = marks.filter((one) => one.tagAt === start);
    blockAt(start - 1).push(ended.map((one) => tag(draft, one)));
    if (selection?.head === start) {
      (start === passage.span[1] ? own : blockAt(start)).push(el("span", { class: "fs-caret" }));
    }
    if (words) blockAt(start).push(el(over.length ? "mark" : "span", attributes, words));
  });
  return el(
    "div",
    { class: "fs-text", lang: "zh" },
    el("div", { class: "fs-before", "data-cut": passage.window[0] > 0 }, before),
    el("div", { class: "fs-own" }, own),
    el("div", { class: "fs-after", "data-cut": passage.window[1] < passage.length }, after),
  );
}

/** The document offset of a place in the drawn text. A place outside it counts as its nearer end. */
function offsetAt(text, draft, node, offset) {
  const before = document.createRange();
  before.setStart(text, 0);
  before.setEnd(node, offset);
  const [start, end] = draft.passage.window;
  return Math.min(start + Array.from(before.toString()).length, end);
}

/** The span that the mouse has selected, without white space at its ends. */
export function mouseSelection(text, draft) {
  const selection = document.getSelection();
  if (selection.isCollapsed || !text.contains(selection.anchorNode)) return null;
  const range = selection.getRangeAt(0);
  let start = offsetAt(text, draft, range.startContainer, range.startOffset);
  let end = offsetAt(text, draft, range.endContainer, range.endOffset);
  while (start < end && !draft.words([start, start + 1]).trim()) start += 1;
  while (start < end && !draft.words([end - 1, end]).trim()) end -= 1;
  return start < end ? [start, end] : null;
}
