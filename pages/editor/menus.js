// The menus that the editor can open on a draft. A menu is a title and options, each with its key.

import * as edits from "./edits.js";
import { limitsOf, nearbySpans, within } from "./spans.js";
import { hueOf, isEvent, rolesOf, say, vocabulary } from "./words.js";

// B and E are left for "move the boundary here" and "new event".
const KEYS = "1234567890QWRTYUIOPASDFGHLZXCVNM";

function menu(title, options, extras = []) {
  const keyed = [...options.map((one, index) => ({ ...one, key: KEYS[index] })), ...extras];
  return {
    title,
    options: keyed,
    cursor: Math.max(
      keyed.findIndex((one) => one.current),
      0,
    ),
  };
}

function roleOptions(event, choose, current) {
  const roles = rolesOf(event.type).filter((one) => !one.retired);
  return roles.map(({ key, name }) => {
    return { name, hue: hueOf(event, key), current: key === current, choose: () => choose(key) };
  });
}

function kindOptions(task, choose, current) {
  const types = vocabulary.types.filter((one) => vocabulary.covers.includes(one.key));
  return (task === "events" ? types : vocabulary.categories).map(({ key, name }) => {
    return { name, current: key === current, choose: () => choose(key) };
  });
}

export function roleMenu(draft) {
  const { label, mention } = draft;
  const options = roleOptions(label, (role) => draft.edit(edits.setRole, role), mention.role);
  return menu(say("Role of “{words}”", { words: draft.words(mention.span) }), options);
}

export function kindMenu(draft) {
  const { label, passage } = draft;
  const choose = isEvent(label)
    ? (type) => draft.edit(edits.setType, type)
    : (category) => draft.edit((labels, at) => void (labels[at.label].category = category));
  const title = isEvent(label) ? say("Event type") : say("Category");
  return menu(title, kindOptions(passage.task, choose, label.type ?? label.category));
}

export function stageMenu(draft) {
  const stages = [...Object.entries(vocabulary.stages), [null, say("As the words say")]];
  const options = stages.map(([stage, name]) => {
    const current = stage === (draft.label.stage ?? null);
    return { name, current, choose: () => draft.edit(edits.setChoices, { stage }) };
  });
  return menu(say("Stage"), options);
}

export function boundaryMenu(draft) {
  const options = nearbySpans(draft, draft.mention).map((span) => {
    return { name: draft.words(span), choose: () => draft.edit(edits.setSpan, span) };
  });
  return menu(say("Change “{words}” to", { words: draft.words(draft.mention.span) }), options);
}

function newLabelMenu(draft, span, extras) {
  const [task, words] = [draft.passage.task, draft.words(span)];
  const add = (key) => {
    const label =
      task === "events"
        ? { type: key, trigger: span, arguments: [] }
        : { span, category: key, claim: false };
    draft.edit((labels) => edits.addLabel(labels, label));
  };
  const title =
    task === "events"
      ? say("New event with the trigger “{words}”", { words })
      : say("New numeral “{words}”", { words });
  return menu(title, kindOptions(task, add), extras);
}

/** The mention that a selection corrects: the one in focus, unless it overlaps only another. */
function boundaryOption(draft, span) {
  const { mentions, mention, focus } = draft;
  const touched = (one) => edits.overlap(one.span, span);
  const found = [
    mention && touched(mention) ? focus : -1,
    mentions.findIndex((one) => one.label === mention.label && touched(one)),
    mentions.findIndex(touched),
  ];
  const index = found.find((one) => one >= 0) ?? focus;
  const target = mentions[index];
  if (!target || !within(span, limitsOf(draft, target))) return [];
  const choose = () => {
    draft.focusOn(index);
    draft.edit(edits.setSpan, span);
  };
  const name = say("Use in place of “{words}”", { words: draft.words(target.span) });
  return [{ key: "B", name, choose, wide: true }];
}

/** What can be done with the selected text. An option may open a further menu (`next`). */
export function selectionMenu(draft) {
  const { selected: span, label, mention } = draft;
  const inPassage = within(span, draft.passage.span);
  const extras = boundaryOption(draft, span);
  if (!label || !isEvent(label)) {
    if (inPassage) return newLabelMenu(draft, span, extras);
    return menu(say("A trigger or a numeral must lie in the passage itself."), []);
  }
  if (inPassage) {
    const next = () => newLabelMenu(draft, span, []);
    extras.push({ key: "E", name: say("New event with this trigger"), next, wide: true });
  }
  const options = roleOptions(label, (role) => draft.edit(edits.addArgument, role, span));
  const values = { words: draft.words(span), number: mention.label + 1 };
  return menu(say("Add “{words}” to event {number} as", values), options, extras);
}
