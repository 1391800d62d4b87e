// Finds the box of an element in a reading, at no cost for the boxes that it shares with the one before.

import { type Box, isBox, partsIn, type Source } from './box.ts';

export class Boxes {
  private readonly root: Box;
  /** The newest reading has every box here. An older one has only where it differs from the next. */
  private own: Map<Source, Box | undefined>;
  private next: Boxes | undefined;

  /** `fresh` are the boxes that `earlier` lacks, and `kept` the tops of the parts that both have. */
  constructor(root: Box, fresh: Box[], kept: Set<Box>, earlier?: Boxes) {
    this.root = root;
    this.own = earlier && kept.size > 0 ? earlier.own : new Map();
    if (this.own === earlier?.own) {
      const replaced = new Map<Source, Box | undefined>();
      const drop = (box: Box): void => {
        replaced.set(box.source, box);
        this.own.delete(box.source);
        for (const child of partsIn(box)) if (isBox(child) && !kept.has(child)) drop(child);
      };
      drop(earlier.root);
      for (const { source } of fresh) if (!replaced.has(source)) replaced.set(source, undefined);
      [earlier.own, earlier.next] = [replaced, this];
    }
    for (const box of fresh) this.own.set(box.source, box);
  }

  get(source: Source): Box | undefined {
    let at: Boxes = this;
    while (at.next && !at.own.has(source)) at = at.next;
    return at.own.get(source);
  }

  has(source: Source): boolean {
    return this.get(source) !== undefined;
  }

  /** Those that pass a test, in reading order. The search leaves out a box that it does not enter, and all inside. */
  where(test: (box: Box) => unknown, enters = (_box: Box): boolean => true): Box[] {
    const found: Box[] = [];
    const search = (box: Box): void => {
      if (!box.isStretch && test(box)) found.push(box);
      for (const child of partsIn(box)) if (isBox(child) && enters(child)) search(child);
    };
    search(this.root);
    return found;
  }
}
