// Remembers what the caller last saw of this frame, so that a late change is told late, and never lost.

import type { Difference, Line } from '../../wire.gen.ts';
import { type Box, isBox, type Reading, type Run } from '../model/box.ts';
import { contentText } from '../model/content.ts';
import { difference } from '../render/difference.ts';
import { render } from '../render/outline.ts';
import { isAnyTicking, isTicking } from './mutations.ts';

/** A clock or a price is short. A log that grows also changes by itself, and is news. */
const MAX_TICKER_CHARS = 40;

/** One reading is compared more than once: as the end of one action, and as the start of the next. */
const outlines = new WeakMap<Reading, Line[]>();
let told: Reading | undefined;

function outlineOf(reading: Reading, ignores?: (part: Box | Run) => boolean): Line[] {
  if (ignores) return render(reading, { format: 'outline', ignores });
  const lines = outlines.get(reading) ?? render(reading, { format: 'outline' });
  outlines.set(reading, lines);
  return lines;
}

export const compare = (before: Reading, after: Reading, ignores?: (part: Box | Run) => boolean): Difference =>
  difference(outlineOf(before, ignores), outlineOf(after, ignores));

const isTicker = (part: Box | Run): boolean =>
  isBox(part) && part.chars <= MAX_TICKER_CHARS && isTicking(part.source) && /\d/.test(contentText(part));

/** All that differs, whatever its cause, but for figures that never stop changing. */
export const allChanges = (before: Reading, after: Reading): Difference =>
  compare(before, after, isAnyTicking() ? isTicker : undefined);

export function noteTold(reading: Reading): void {
  told = reading;
}

/** What the caller has not been told. There is none of a document that it has never seen. */
export function takeNews(now: Reading): Difference | undefined {
  const last = told;
  told = now;
  return last && allChanges(last, now);
}
