// A box can be kept from one reading to the next only if all that decides it lies inside it, or among its
// near siblings. A rule that looks or reaches further says so here.

import type { Box } from './box.ts';

/** A rule would have altered a box that was kept. The reading must start again, with none kept. */
export class Entangled extends Error {}

/** What a box is depends on all of an ancestor, or, with none, on anything. */
export function dependOn(box: Box, ancestor?: Box): void {
  for (let at: Box | undefined = box; at && at !== ancestor; at = at.parent) {
    at.tied = true;
    if (at.stretch) at.stretch.tied = true;
  }
}

/** Call this before one box has a say in what another is. */
export function tie(one: Box, other: Box): void {
  if (other.interpreted) throw new Entangled();
  const above = new Set<Box>();
  for (let at: Box | undefined = one; at; at = at.parent) above.add(at);
  let common: Box | undefined = other;
  while (common && !above.has(common)) common = common.parent;
  dependOn(one, common);
  dependOn(other, common);
}
