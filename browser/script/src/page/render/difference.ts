// Narrows two outlines to the stretch in which they differ, so that little has to travel to the host.

import type { Difference, Line } from '../../wire.gen.ts';
import { wordsIn } from './marks.ts';
import { isGroup, type Passage } from './passage.ts';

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

const firstLine = (part: Line | Passage): Line => (isGroup(part) ? firstLine(part[0] as Line | Passage) : part);

/** Opens the groups that only one side has. Of one that both have, the first line stands for all. */
function opened(before: Passage, after: Passage): [Line[], Line[]] {
  const earlier = new Set(before.filter(isGroup));
  const both = new Set(after.filter((part) => isGroup(part) && earlier.has(part)));
  const open = (side: Passage): Passage => side.flatMap((part) => (both.has(part) ? firstLine(part) : part));
  return earlier.size > 0 || after.some(isGroup)
    ? opened(open(before), open(after))
    : [before as Line[], after as Line[]];
}

export function difference(before: Passage, after: Passage): Difference {
  const [old, current] = opened(before, after);
  const most = Math.min(old.length, current.length);
  let [start, end] = [0, 0];
  while (isSame(old[start], current[start])) start++;
  while (end < most - start && isSame(old[old.length - 1 - end], current[current.length - 1 - end])) end++;
  return withoutKept(old.slice(start, old.length - end), current.slice(start, current.length - end));
}
