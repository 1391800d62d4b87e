// Remembers what the caller last saw of this frame, so that a late change is told late, and never lost.

import type { Difference } from '../../wire.gen.ts';
import { type Box, isBox, type Reading, type Run } from '../model/box.ts';
import { contentText } from '../model/content.ts';
import { difference } from '../render/difference.ts';
import { passageOf, type Style } from '../render/outline.ts';
import { withPlaces } from '../render/place.ts';
import { isAnyTicking, isTicking } from './mutations.ts';

/** A clock or a price is short. A log that grows also changes by itself, and is news. */
const MAX_TICKER_CHARS = 40;

let told: Reading | undefined;

export function compare(before: Reading, after: Reading, ignores?: (part: Box | Run) => boolean): Difference {
  const isShared = ({ source }: Box): boolean => before.boxes.get(source) === after.boxes.get(source);
  const style: Style = { format: 'outline', omitsSkipped: before.isSkim, ...(ignores && { ignores, isShared }) };
  const old = passageOf(before, style);
  if (before === after) return { before: [], after: [] };
  const lines = difference(old, passageOf(after, style));
  return { before: withPlaces(lines.before, before.viewport), after: withPlaces(lines.after, after.viewport) };
}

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
