// From a key press to a command.

import { stepFrom } from "./spans.js";

const PUNCTUATION = { BracketLeft: "[", BracketRight: "]", Comma: ",", Period: ".", Slash: "/" };
const OWN_KEYS =
  "input, textarea, select, [contenteditable], [role=dialog], [role=listbox], [role=menu]";
const PRESSABLE = "button, a, summary";
const STEPPED = "[role=radio], [role=radiogroup], [role=slider], [role=tab]";

/** An input method reports "Process", a full-width letter or 。: the key's place says which. */
function nameOf({ key, code }) {
  const typed = (key ?? "").normalize("NFKC").toUpperCase();
  if (/^[A-Z0-9]$/.test(typed)) return typed;
  if (/^(Arrow\w+|Home|End|Delete)$/.test(key)) return key;
  return PUNCTUATION[code] ?? (code.replace(/^(Key|Digit|Numpad)/, "") || key);
}

export const isComposing = (event) => event.isComposing || event.keyCode === 229;

function belongsToTarget({ target }, name) {
  if (target.closest?.(OWN_KEYS) && !target.matches("[type=radio], [type=checkbox]")) return true;
  if (name === "Enter" || name === "Space") return Boolean(target.closest?.(`${PRESSABLE}, input`));
  return name.startsWith("Arrow") && Boolean(target.closest?.(STEPPED));
}

function caretCommand(commands, name, event) {
  const { draft } = commands;
  const byWord = event.ctrlKey || event.altKey;
  const to = {
    ArrowLeft: (at) => stepFrom(draft, at, -1, byWord),
    ArrowRight: (at) => stepFrom(draft, at, 1, byWord),
    Home: () => draft.passage.span[0],
    End: () => draft.passage.span[1],
  }[name];
  return to && (() => commands.moveCaret(to, event.shiftKey));
}

function menuCommand(commands, name) {
  const { menu } = commands;
  const count = menu.options.length;
  if (name === "ArrowDown") return () => (menu.cursor = (menu.cursor + 1) % count);
  if (name === "ArrowUp") return () => (menu.cursor = (menu.cursor + count - 1) % count);
  const option =
    name === "Enter" ? menu.options[menu.cursor] : menu.options.find((one) => one.key === name);
  if (option) return () => commands.choose(option);
  return name.length === 1 || name === "Space" ? () => {} : undefined;
}

function editCommand(commands, name, event) {
  const { focus } = commands.draft;
  if (/^\d$/.test(name)) return () => commands.focusByDigit(Number(name), event.timeStamp);
  return {
    ArrowDown: () => commands.focus(focus + 1),
    ArrowUp: () => commands.focus(focus - 1),
    R: () => commands.change(),
    T: () => commands.changeKind(),
    B: () => commands.changeBoundary(),
    C: () => commands.copyOrClaim(),
    P: () => commands.split(),
    G: () => commands.changeStage(),
    J: () => commands.join(),
    N: () => commands.separate(),
    M: () => commands.takeModelLabels(),
    D: () => commands.remove(),
    Delete: () => commands.remove(),
    Backspace: () => commands.remove(),
    "[": () => commands.nudge(0, -1, event.shiftKey),
    "]": () => commands.nudge(0, 1, event.shiftKey),
    ",": () => commands.nudge(1, -1, event.shiftKey),
    ".": () => commands.nudge(1, 1, event.shiftKey),
  }[name];
}

function passageCommand(commands, name, event) {
  return {
    A: () => commands.accept(),
    Enter: () => commands.accept(),
    X: () => commands.reject(),
    S: () => commands.skip(),
    F: () => commands.writeNote(),
    Z: () => commands.revert(event.shiftKey ? "redo" : "undo"),
    Y: () => commands.revert("redo"),
    H: () => (commands.historyOpen = !commands.historyOpen),
    // Streamlit would rerun on R and offer to clear its caches on C.
    R: () => {},
    C: () => {},
  }[name];
}

/** The function that a key press calls for, or nothing if the key is not the editor's. */
export function commandFor(commands, event) {
  const name = nameOf(event);
  if (belongsToTarget(event, name)) return undefined;
  if (name === "Escape") return () => commands.close();
  const caret = commands.draft && !event.metaKey && caretCommand(commands, name, event);
  if (caret) return caret;
  if (event.altKey) return undefined;
  if (event.ctrlKey || event.metaKey) {
    return name === "Z" || name === "Y" ? passageCommand(commands, name, event) : undefined;
  }
  const command = commands.menu
    ? menuCommand(commands, name)
    : (commands.draft && editCommand(commands, name, event)) ||
      passageCommand(commands, name, event);
  // A key that is held down may move, but never decides, deletes or chooses.
  return command && event.repeat && !/^(Arrow\w+|[[\],.])$/.test(name) ? () => {} : command;
}
