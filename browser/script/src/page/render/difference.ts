// Narrows two outlines to the stretch in which they differ, so that little has to travel to the host.

import type { Difference, Line } from '../../wire.gen.ts';

const isSame = (a: Line | undefined, b: Line | undefined): boolean =>
  a !== undefined &&
  b !== undefined &&
  a.key === b.key &&
  a.spans.length === b.spans.length &&
  a.spans.every(({ text, id }, i) => text === b.spans[i]?.text && id === b.spans[i]?.id);

export function difference(old: Line[], current: Line[]): Difference {
  let [start, end] = [0, 0];
  while (isSame(old[start], current[start])) start++;
  while (end < Math.min(old.length, current.length) - start && isSame(old.at(-1 - end), current.at(-1 - end))) end++;
  return { before: old.slice(start, old.length - end), after: current.slice(start, current.length - end) };
}
