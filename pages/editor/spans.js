// Where a caret or a boundary may go in a draft's text.

const segmenter = new Intl.Segmenter("zh", { granularity: "word" });

/** The offsets between words, in order. */
function wordEdges(draft) {
  const edges = [draft.passage.window[0]];
  for (const { segment } of segmenter.segment(draft.passage.text)) {
    edges.push(edges.at(-1) + Array.from(segment).length);
  }
  return edges;
}

/** One character or one word on from `offset`, within `limits`. `direction` is 1 or -1. */
export function stepFrom(draft, offset, direction, byWord, limits = draft.passage.window) {
  let next = offset + direction;
  if (byWord) {
    const edges = wordEdges(draft);
    next = direction > 0 ? edges.find((at) => at > offset) : edges.findLast((at) => at < offset);
  }
  return Math.min(Math.max(next ?? offset, limits[0]), limits[1]);
}

/** An argument may lie in the surrounding text; a trigger or a numeral may not. */
export function limitsOf(draft, mention) {
  return mention.argument === null ? draft.passage.span : draft.passage.window;
}

export const within = (span, limits) => limits[0] <= span[0] && span[1] <= limits[1];

/** Likely corrections of a mention: its start, or its end, moved by up to a few words. */
export function nearbySpans(draft, mention) {
  const [start, end] = mention.span;
  const edges = wordEdges(draft);
  // Names are often not in the segmenter's dictionary, so the nearest characters count too.
  const around = (at) => {
    const before = edges.filter((edge) => edge < at).slice(-4);
    const after = edges.filter((edge) => edge > at).slice(0, 4);
    const places = new Set([...before, at - 2, at - 1, at + 1, at + 2, ...after]);
    return [...places].sort((one, other) => one - other);
  };
  return [...around(start).map((at) => [at, end]), ...around(end).map((at) => [start, at])]
    .filter((span) => span[0] < span[1] && within(span, limitsOf(draft, mention)))
    .filter((span) => !/^[\s，。、；：,;]|[\s，。、；：,;]$/.test(draft.words(span)));
}
