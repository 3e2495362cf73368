// Build elements. Text is only ever appended as text, never parsed.

export function el(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value === true) node.setAttribute(name, "");
    else if (value !== false && value != null) node.setAttribute(name, value);
  }
  return fill(node, children);
}

export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return node;
}

export const keycap = (key) => el("kbd", { "aria-hidden": "true" }, key);

export function button(text, key, onclick, attributes = {}) {
  return el("button", { type: "button", onclick, ...attributes }, text, key && keycap(key));
}
