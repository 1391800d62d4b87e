// Names boxes for messages.

import type { Span } from '../../wire.gen.ts';
import { type Box, declaredRow, enclosing, isRepeated, type Reading } from '../model/box.ts';
import { shorten } from '../model/text.ts';
import { phrase, words } from './lines.ts';
import { wordsIn } from './marks.ts';
import { render } from './outline.ts';

const MAX_LINES = 6;
const MAX_CHARS = 120;
const MAX_ROW_CHARS = 400;

/** A box on one short line, with its numbers. */
export function summarise(box: Box, reading: Reading): Span[] {
  const lines = render(reading, { format: 'outline' }, box).filter(({ kind }) => kind !== 'frame' && kind !== 'fence');
  const spans = lines.slice(0, MAX_LINES).flatMap((line, i) => (i > 0 ? [words(' '), ...line.spans] : line.spans));
  let left = MAX_CHARS;
  const kept: Span[] = [];
  for (const span of spans) {
    const isWhole = span.kind === 'mark' || span.text.length <= left;
    kept.push(isWhole ? span : { ...span, text: shorten(span.text, Math.max(0, left)) });
    left -= wordsIn(span).length;
    if (!isWhole) break;
  }
  return kept;
}

/** Adds a box's row to its label, so that look-alikes can be told apart. */
export function withRow(label: Span[], box: Box, reading: Reading): Span[] {
  const row = declaredRow(box) ?? enclosing(box.parent, (at) => isRepeated(at) || at.chars > box.chars);
  const around = row && row.chars < MAX_ROW_CHARS ? summarise(row, reading) : label;
  return JSON.stringify(around) === JSON.stringify(label) ? label : phrase`${label} in "${around}"`;
}
