// Holds a reading that was made from a kept one, and by short ways, against one that was made from nothing, and thoroughly.

import type { Line } from '../wire.gen.ts';
import type { Reading, Source } from './model/box.ts';
import { wordsIn } from './render/marks.ts';
import { render } from './render/outline.ts';
import { withPlaces } from './render/place.ts';

/** Each element's ids in the two readings, at the last check. */
const ids = new WeakMap<Source, [kept: number, full: number]>();

function textsOf(reading: Reading): string[] {
  const places = new Map(reading.controls.map(({ id }, place) => [id, place]));
  const textOf = ({ spans, key, offscreen }: Line): string =>
    `${spans.map((span) => (span.id ? `[${places.get(span.id)} ${wordsIn(span)}]` : span.text)).join('')} (${key}${offscreen ? ', off the screen' : ''})`;
  return withPlaces(render(reading, { format: 'outline' }), reading.viewport).map(textOf);
}

/** Throws if their lines differ, or if only one of them has given an element a new id. */
export function checkSame(kept: Reading, full: Reading): void {
  const [ours, theirs] = [textsOf(kept), textsOf(full)];
  const at = (ours.length > theirs.length ? ours : theirs).findIndex((_, i) => ours[i] !== theirs[i]);
  if (at >= 0) throw new Error(`the kept reading has "${ours[at]}" where a full one has "${theirs[at]}"`);
  for (const [i, { box, id, name }] of kept.controls.entries()) {
    const other = full.controls[i];
    if (other?.box.source !== box.source) throw new Error(`the kept reading has "${name}" on another element`);
    const was = ids.get(box.source);
    ids.set(box.source, [id, other.id]);
    if (was && (was[0] === id) !== (was[1] === other.id))
      throw new Error(`only the ${was[0] === id ? 'full' : 'kept'} reading has given "${name}" a new number`);
  }
}
