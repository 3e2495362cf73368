// What the page told the editor: its words, the schema, and the kinds of label under review.

export const TRIGGER = "trigger";
export const vocabulary = { language: "en", words: {}, types: [], categories: [], covers: [] };

/** A template from pages/parts/editor_words.py, in the interface's language. */
export function say(template, values = {}) {
  return (vocabulary.words[template] ?? template).replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

export const isEvent = (label) => "trigger" in label;
export const isCovered = (label) => vocabulary.covers.includes(label.type ?? "numeral");

const named = (options, key) => options.find((one) => one.key === key);

export const rolesOf = (type) => named(vocabulary.types, type)?.roles ?? [];

/** An event's type, or a numeral's category. */
export function kindName(label) {
  const key = label.type ?? label.category;
  return named(isEvent(label) ? vocabulary.types : vocabulary.categories, key)?.name ?? key;
}

export function roleName(type, role) {
  if (role === null) return say("Choose a role");
  const known = named(rolesOf(type), role);
  return known?.retired ? say("{role} (retired)", { role: known.name }) : (known?.name ?? role);
}

// Neighbours in a schema get hues that lie far apart. The trigger has a colour of its own.
const HUES = [255, 150, 310, 85, 200, 350, 120, 280, 175, 55, 230, 15];

export function hueOf(label, role) {
  if (role === TRIGGER) return 35;
  const [options, key] = isEvent(label)
    ? [rolesOf(label.type), role]
    : [vocabulary.categories, label.category];
  return HUES[Math.max(options.indexOf(named(options, key)), 0) % HUES.length];
}
