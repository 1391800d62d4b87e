// Groups lines by the boxes that wrote them, so that all the readings that keep a box share its lines.

import type { Line } from '../../wire.gen.ts';
import type { Box } from '../model/box.ts';

/** A line with the box that it starts in. Where that lies may change while the line stays. */
export interface Written extends Line {
  at?: Box;
}

/** No group within it is empty. */
export type Passage = (Written | Passage)[];

export const isGroup = (part: Written | Passage): part is Passage => Array.isArray(part);

export function linesIn(passage: Passage, lines: Written[] = []): Written[] {
  for (let i = 0, part = passage[0]; part; part = passage[++i]) {
    if (isGroup(part)) linesIn(part, lines);
    else lines.push(part);
  }
  return lines;
}
