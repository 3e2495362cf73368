// Changes to a list of labels. Each works in place, on the copy that a draft hands it.
//
// A mention is one highlighted span: {label, argument, role, span}. `label` and `argument` are
// indexes, and `argument` is null for a trigger or a numeral. An edit may return the one to focus.

import { isEvent, rolesOf, TRIGGER } from "./words.js";

export const sameSpan = (one, other) => one[0] === other[0] && one[1] === other[1];
export const overlap = (one, other) => one[0] < other[1] && other[0] < one[1];

export function mentionsOf(labels) {
  return labels.flatMap((one, label) => {
    if (!isEvent(one)) return [{ label, argument: null, role: null, span: one.span }];
    return [
      { label, argument: null, role: TRIGGER, span: one.trigger },
      ...one.arguments.map(({ role, span }, argument) => ({ label, argument, role, span })),
    ];
  });
}

export function addLabel(labels, label) {
  return { label: labels.push(label) - 1, argument: null };
}

export function addArgument(labels, { label }, role, span) {
  const own = labels[label].arguments;
  const known = own.findIndex((one) => one.role === role && sameSpan(one.span, span));
  return { label, argument: known < 0 ? own.push({ role, span }) - 1 : known };
}

export function remove(labels, { label, argument }) {
  if (argument === null) labels.splice(label, 1);
  else labels[label].arguments.splice(argument, 1);
  return argument === null ? undefined : { label, argument: argument ? argument - 1 : null };
}

export function setSpan(labels, { label, argument }, span) {
  if (argument !== null) labels[label].arguments[argument].span = span;
  else labels[label][isEvent(labels[label]) ? "trigger" : "span"] = span;
}

export function setRole(labels, { label, argument }, role) {
  labels[label].arguments[argument].role = role;
}

/** An argument whose role the new type lacks keeps its words, and waits for a role. */
export function setType(labels, { label }, type) {
  if (labels[label].type === type) return;
  const roles = rolesOf(type).filter((one) => !one.retired);
  labels[label].type = type;
  for (const one of labels[label].arguments) {
    if (!roles.some((role) => role.key === one.role)) one.role = null;
  }
}

export function copy(labels, { label }) {
  labels.splice(label + 1, 0, structuredClone({ ...labels[label], same_as: null }));
  return { label: label + 1, argument: null };
}

/** 甲、乙分别减持2%和3%: a role's several arguments are dealt out in order, a single one is shared. */
export function split(labels, { label }) {
  const event = labels[label];
  const inOrder = event.arguments.toSorted((one, other) => one.span[0] - other.span[0]);
  const ofRole = ({ role }) => inOrder.filter((one) => one.role === role);
  const count = Math.max(...inOrder.map((one) => ofRole(one).length), 1);
  const parts = Array.from({ length: count }, (_, part) => {
    const own = inOrder.filter((one) => ofRole(one).length === 1 || ofRole(one)[part] === one);
    return structuredClone({ ...event, arguments: own, same_as: null });
  });
  if (count > 1) labels.splice(label, 1, ...parts);
  return { label, argument: null };
}

/** A person's word on an event's stage or record. An empty value leaves it to the rules. */
export function setChoices(labels, { label }, choices) {
  Object.assign(labels[label], choices);
}

/** All that an edit can change. */
export function content(label) {
  return gist(label) + JSON.stringify([label.stage || null, label.same_as || null, !!label.apart]);
}

/** What a label says, whatever its confidence and origin. */
export function gist(label) {
  if (!isEvent(label)) return JSON.stringify([label.span, label.category, label.claim]);
  const own = label.arguments.map((one) => `${one.role} ${one.span}`).sort();
  return JSON.stringify([label.type, label.trigger, own]);
}
