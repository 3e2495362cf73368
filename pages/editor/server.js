// The routes of pages/parts/review_routes.py.

import { vocabulary } from "./words.js";

const PATIENCE_MS = 20_000;
const AWAY_MS = 10 * 60_000;

/** Who opened this tab, if there is sign-in. Nothing that it sends counts as anyone else's. */
export const visit = { reviewer: null, tab: crypto.getRandomValues(new Uint32Array(2)).join("-") };

let lastSeen = Date.now();
const returned = new EventTarget();
for (const name of ["keydown", "pointermove"]) {
  const note = () => {
    lastSeen = Date.now();
    returned.dispatchEvent(new Event("back"));
  };
  window.addEventListener(name, note, true);
}

/** A tab that was left open stops asking for passages, so those that it holds go to others. */
async function reviewerPresent() {
  if (!visit.reviewer || Date.now() - lastSeen < AWAY_MS) return;
  await new Promise((resolve) => returned.addEventListener("back", resolve, { once: true }));
}

/** The server understood and said no. Any other error may pass if the question is asked again. */
export class Refusal extends Error {}

export async function ask(route, question) {
  if (route === "next") await reviewerPresent();
  const response = await fetch(`/finsieve/review/${route}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ ...question, ...visit, language: vocabulary.language }),
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
  // The sign-in has ended. Unsent decisions stay in this browser until their author is back.
  if (response.status === 401) location.reload();
  if (response.status === 400) throw new Refusal((await response.json()).fault);
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return response.json();
}
