// The routes of pages/parts/review_routes.py.

import { vocabulary } from "./words.js";

const PATIENCE_MS = 20_000;

/** The server understood and said no. Any other error may pass if the question is asked again. */
export class Refusal extends Error {}

export async function ask(route, question) {
  const response = await fetch(`/finsieve/review/${route}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ ...question, language: vocabulary.language }),
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
  if (response.status === 400) throw new Refusal((await response.json()).fault);
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return response.json();
}
