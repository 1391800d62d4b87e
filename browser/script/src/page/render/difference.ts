// Narrows two outlines to the stretch in which they differ, so that little has to travel to the host.

import type { Difference, Line } from '../../wire.gen.ts';
import { wordsIn } from './marks.ts';

const isSame = (a: Line | undefined, b: Line | undefined): boolean =>
  a !== undefined &&
  b !== undefined &&
  (a === b ||
    (a.key === b.key &&
      a.spans.length === b.spans.length &&
      a.spans.every((span, i) => b.spans[i] && wordsIn(span) === wordsIn(b.spans[i]) && span.id === b.spans[i].id)));

/** Of each run of lines that both have kept from one reading, the first stands for all. */
function withoutKept(before: Line[], after: Line[]): Difference {
  const previous = new Map(before.map((line, i) => [line, before[i - 1]]));
  const kept = new Set(after.filter((line, i) => i > 0 && previous.get(line) === after[i - 1]));
  return { before: before.filter((line) => !kept.has(line)), after: after.filter((line) => !kept.has(line)) };
}

export function difference(old: Line[], current: Line[]): Difference {
  const most = Math.min(old.length, current.length);
  let [start, end] = [0, 0];
  while (isSame(old[start], current[start])) start++;
  while (end < most - start && isSame(old[old.length - 1 - end], current[current.length - 1 - end])) end++;
  return withoutKept(old.slice(start, old.length - end), current.slice(start, current.length - end));
}
