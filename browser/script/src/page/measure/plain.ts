// A short way to the box of an element whose markup, style and surroundings are all plain, as most of a long page's are.
// It gives what the whole walk would, in code that the engine optimises sooner. WEBSKIFF_CHECK_READINGS holds it to that.

import { type Box, newBox } from '../model/box.ts';
import { isOrdinaryTag } from '../model/ordinary.ts';
import type { Context } from './context.ts';
import { attributesOf, rectOf, shadowOf } from './dom.ts';
import { layoutOf } from './layout.ts';
import { UNCLIPPED } from './visibility.ts';

const DISPLAYS = new Set('inline block inline-block list-item table-row-group table-row table-cell'.split(' '));

const isPlainPlace = ({ clip, undrawn, inert, inShadow, earlier }: Context): boolean =>
  clip === UNCLIPPED && !undrawn && !inert && !inShadow && !earlier;

const isPlainBlock = (style: CSSStyleDeclaration): boolean =>
  style.transform === 'none' &&
  style.clipPath === 'none' &&
  style.overflow === 'visible' &&
  style.containerType === 'normal' &&
  style.contentVisibility !== 'hidden';

export function plainBox(element: Element, tag: string, style: CSSStyleDeclaration, outer: Context): Box | undefined {
  if (!isOrdinaryTag(tag) || !isPlainPlace(outer)) return undefined;
  const { display } = style;
  if (!DISPLAYS.has(display) || style.position !== 'static') return undefined;
  const box = newBox(element, tag, attributesOf(element));
  if (!box.ordinary || style.opacity !== '1' || style.visibility !== 'visible' || shadowOf(element)) return undefined;
  box.layout = layoutOf(box, display, outer.inRow);
  if (box.layout !== 'inline') {
    if (!isPlainBlock(style)) return undefined;
    box.rect = rectOf(element);
  }
  const { cursor } = style;
  if (cursor !== outer.cursor) box.cursor = cursor;
  return box;
}

/** What the content of such a box inherits. */
export function plainContext({ tag, cursor }: Box, outer: Context): Context {
  if (tag !== 'a' && !cursor && !outer.inRow) return outer;
  return { ...outer, cursor: cursor || outer.cursor, inRow: false, inButton: outer.inButton || tag === 'a' };
}
