// Whether everything is saved, and why there is no passage when there is none.

import { button, el } from "./dom.js";
import { visit } from "./server.js";
import { say, vocabulary } from "./words.js";

export function progressText({ queue, outbox }) {
  const count = queue.remaining?.toLocaleString(vocabulary.language);
  const saved = outbox.pending.length ? say("Saving…") : `✓ ${say("All saved")}`;
  return count ? `${say("{count} to review", { count })} · ${saved}` : saved;
}

export function drawAlerts(session, act) {
  const { outbox, refusals } = session;
  const alert = (...children) => el("div", { class: "fs-alert", role: "alert" }, "⚠ ", children);
  const unsaved = say(
    "Decisions not saved yet: {count}. The server is not answering. They are kept in this browser and sent again.",
    { count: outbox.pending.length },
  );
  const refusal = (one) => {
    const dismiss = act(() => (session.refusals = refusals.filter((other) => other !== one)));
    const quote = one.text && el("q", { lang: "zh" }, one.text);
    return alert(el("span", {}, one.fault), quote, button(say("Dismiss"), null, dismiss));
  };
  return [outbox.troubled && outbox.pending.length > 0 && alert(unsaved), refusals.map(refusal)];
}

export function drawNoPassage({ queue, outbox }) {
  const none = visit.reviewer
    ? say("Nothing is left for you in this queue. Any passages that colleagues give up will appear here.")
    : say("Nothing is left in this queue. Choose another, or go on to Train or Export.");
  const text = {
    loading: say("Loading…"),
    suggesting: say("Waiting for suggestions. The next passage will appear by itself."),
    unreachable: queue.fault ?? say("The server is not answering. Trying again…"),
    ready: outbox.pending.length || queue.ahead.length || queue.remaining ? say("Loading…") : none,
  }[queue.state];
  return el("p", { class: "fs-empty fs-idle" }, text);
}
