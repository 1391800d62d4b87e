// Lists a reading's controls from its parts, and passes over the large kept parts that have no bearing on a question.

import { type Box, type Control, isBox, memoOf, partsIn, type Run, visit } from './box.ts';
import { likenessOf } from './records.ts';

/** So few controls are looked at sooner than a digest of them is made. */
const FEW = 50;

/** What a kept part holds that a control outside it can be mistaken for. */
export interface Digest {
  /** The first and the last control of each likeness. */
  ends: Map<string, Control[]>;
  /** Its links' addresses and its records' texts. */
  texts: Set<string>;
}

/** The boxes that were just measured, and the tops of the parts that were kept, in reading order. */
export function partsOf(box: Box, parts: Box[] = []): Box[] {
  parts.push(box);
  const inside = box.interpreted ? [] : partsIn(box);
  for (let i = 0; i < inside.length; i++) if (isBox(inside[i] as Box | Run)) partsOf(inside[i] as Box, parts);
  return parts;
}

function controlsIn(kept: Box): Control[] {
  const memo = memoOf(kept);
  if (!memo.controls) {
    const found = kept.control ? [kept.control] : [];
    visit(kept, (child) => void (isBox(child) && child.control && found.push(child.control)));
    memo.controls = found;
  }
  return memo.controls;
}

function digestOf(kept: Box): Digest {
  const memo = memoOf(kept);
  if (!memo.digest) {
    const { ends, texts }: Digest = { ends: new Map(), texts: new Set() };
    for (const control of controlsIn(kept)) {
      const first = ends.get(likenessOf(control))?.[0];
      ends.set(likenessOf(control), first ? [first, control] : [control]);
      texts.add(control.box.attributes.href ?? '');
      for (const { text } of control.record?.pieces ?? []) texts.add(text);
    }
    memo.digest = { ends, texts };
  }
  return memo.digest;
}

/** The controls in reading order. `ofKept` chooses those of a kept part. */
export function controlsOf(parts: Box[], ofKept = controlsIn): Control[] {
  const controls: Control[] = [];
  for (const box of parts) {
    if (box.interpreted) for (const control of ofKept(box)) controls.push(control);
    else if (box.control) controls.push(box.control);
  }
  return controls;
}

/** The same, but a large kept part that has none of some texts gives only its outermost controls of some likenesses. */
export const controlsBearingOn = (parts: Box[], texts: string[], likenesses: string[] = []): Control[] =>
  controlsOf(parts, (kept) => {
    const all = controlsIn(kept);
    const digest = all.length > texts.length + likenesses.length + FEW ? digestOf(kept) : undefined;
    if (!digest || texts.some((text) => digest.texts.has(text))) return all;
    return likenesses.flatMap((likeness) => digest.ends.get(likeness) ?? []);
  });
