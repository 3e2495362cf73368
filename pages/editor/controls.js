// The buttons, the menus, the flag's note and the key guide.

import { button, el, keycap } from "./dom.js";
import { isComposing } from "./keys.js";
import { say } from "./words.js";

/** The toolbar is built once, so that a click never falls between two drawings of a button. */
export function drawToolbar(act) {
  const make = (needs, text, key, command, attributes) =>
    button(text, key, act(command), { "data-needs": needs, ...attributes });
  return [
    make("seen", say("Accept"), "A", (commands) => commands.accept(), { class: "fs-primary" }),
    make("seen", say("Nothing here"), "X", (commands) => commands.reject()),
    make("seen", say("Skip"), "S", (commands) => commands.skip()),
    make("passage", say("Flag"), "F", (commands) => commands.writeNote()),
    make("undo", say("Undo"), "Z", (commands) => commands.revert("undo")),
    make("redo", say("Redo"), "Y", (commands) => commands.revert("redo")),
    make(
      "passage",
      say("History"),
      "H",
      (commands) => (commands.historyOpen = !commands.historyOpen),
    ),
  ];
}

export function drawMenu(menu, act) {
  const options = menu.options.map((option, index) =>
    el(
      "button",
      {
        type: "button",
        role: "menuitem",
        tabindex: -1,
        style: option.hue !== undefined && `--hue: ${option.hue}`,
        "data-cursor": index === menu.cursor,
        "data-wide": option.wide,
        onclick: act((commands) => commands.choose(option)),
      },
      option.key && keycap(option.key),
      el("span", {}, option.name),
    ),
  );
  const title = el("header", {}, el("span", {}, menu.title), keycap("Esc"));
  return el("div", { class: "fs-menu", role: "menu", "aria-label": menu.title }, title, options);
}

export function drawNote(flag, act) {
  const save = act((commands) => commands.flag(input.value.trim()));
  const close = act((commands) => commands.close());
  const input = el("input", {
    type: "text",
    maxlength: 2000,
    value: flag ?? "",
    placeholder: say("Note for the flag (optional)"),
    "aria-label": say("Note for the flag (optional)"),
    onkeydown: (event) => {
      // While an input method is composing, Enter and Escape are its own.
      if (isComposing(event) || event.repeat) return;
      if (event.key === "Enter") save(event);
      if (event.key === "Escape") close(event);
    },
  });
  return [
    input,
    button(say("Save flag"), "Enter", save),
    flag !== null &&
      button(
        say("Remove flag"),
        null,
        act((commands) => commands.flag(null)),
      ),
    button(say("Cancel"), "Esc", close),
  ];
}

export function drawGuide(task) {
  const own =
    task === "events"
      ? [
          [["R"], say("Change the role")],
          [["T"], say("Change the type")],
          [["P", "C"], say("Split or copy the event")],
          [["G"], say("Change the stage")],
          [["J", "N"], say("Same event as another, or separate")],
        ]
      : [
          [["R"], say("Change the category")],
          [["C"], say("Claim or not")],
        ];
  const lines = [
    [["A", "Enter"], say("Accept and go on")],
    [["1–9", "↑", "↓"], say("Pick a row")],
    ...own,
    [["D"], say("Delete the row")],
    [["B"], say("Move the boundary")],
    [["[", "]"], say("Move the start")],
    [[",", "."], say("Move the end")],
    [["←", "→"], say("Move the caret (Ctrl: by word)")],
    [["Shift", "←", "→"], say("Select text to add a label, or drag over it")],
  ];
  const line = ([keys, text]) =>
    el(
      "li",
      {},
      keys.map((key) => el("kbd", {}, key)),
      text,
    );
  return el("ul", { class: "fs-guide", "aria-label": say("Keys") }, lines.map(line));
}
