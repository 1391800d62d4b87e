// Decides what a person could see, given that they may scroll. An element's place never hides what is
// inside it: it only sets the area against which each descendant is held, as that may be placed elsewhere.

import { Listens } from '../../link.ts';
import { type Box, heightOf, isOutside, type Rect, widthOf } from '../model/box.ts';
import { dependOn } from '../model/ties.ts';
import { closest, composedParent, elementOf, lineage, rectOf, unshadowed } from './dom.ts';

/** The area outside which content is cut off for good. */
export interface Clip extends Rect {
  /** What lies outside was put there for screen readers, and still names controls. */
  spoken?: boolean;
  /** The outermost box that has a say in it. */
  owner?: Box;
}

export const UNCLIPPED: Clip = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };
const NOWHERE: Clip = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };

/** "masked" is the usual way of keeping text for screen readers; "collapsed" is hidden from everyone. */
export type Presence = 'shown' | 'collapsed' | 'masked' | 'transparent';

/** Pages fade content in as it is scrolled to, so below the fold a transparent element may be reachable. */
export function revealsOnScroll(box: Box, style: CSSStyleDeclaration): boolean {
  const fades = style.transitionDuration !== '0s' || style.animationName !== 'none' || style.transform !== 'none';
  if (!fades || style.position === 'absolute' || style.position === 'fixed') return false;
  dependOn(box);
  return rectOf(elementOf(box)).top >= innerHeight;
}

const MASK = /^inset\((50|100)%\)$|^circle\(0(px|%)/;

function isClippedAway(clip: string): boolean {
  const edges = clip.match(/-?[\d.]+/g)?.map(Number);
  const [top = 0, right = 0, bottom = 0, left = 0] = edges ?? [];
  return edges?.length === 4 && (right - left <= 1 || bottom - top <= 1);
}

/** What the styles that nothing inside can undo make of an element. */
export function presenceOf(box: Box, style: CSSStyleDeclaration, transform: string): Presence {
  if (style.opacity === '0' && !revealsOnScroll(box, style)) return 'transparent';
  if (transform !== 'none' && /^matrix\((0, 0,|[^,]+, [^,]+, 0, 0,)/.test(transform)) return 'collapsed';
  if (box.layout !== 'inline' && MASK.test(style.clipPath)) return 'masked';
  return (box.placed === 'absolute' || box.placed === 'fixed') && isClippedAway(style.clip) ? 'masked' : 'shown';
}

/** All that scrolling can bring into view, if a rectangle lies before it. */
export function documentAfter(element: Element, rect: Rect): Clip | undefined {
  let [left, top] = [-scrollX, -scrollY];
  if ((rect.right > left && rect.bottom > top) || (rect.right === rect.left && rect.bottom === rect.top))
    return undefined;
  for (const pane of lineage(composedParent(element))) {
    if (pane === document.scrollingElement) break;
    left -= unshadowed(pane).scrollLeft;
    top -= unshadowed(pane).scrollTop;
  }
  if (getComputedStyle(document.documentElement).direction !== 'ltr') left = -Infinity;
  const reach = { ...UNCLIPPED, left, top, spoken: true };
  return isOutside(rect, reach) ? reach : undefined;
}

export const isTransparent = (color: string): boolean => color.endsWith(', 0)') && color.startsWith('rgba(');

/** Text that is pushed far aside or drawn in no colour, usually to make room for a picture. */
export function isInkless(element: Element, style: CSSStyleDeclaration): boolean {
  if (Number.parseFloat(style.textIndent) <= -999)
    return style.display !== 'inline' || documentAfter(element, rectOf(element)) !== undefined;
  if (!isTransparent(style.color) || element instanceof SVGElement) return false;
  if (style.textShadow !== 'none' || style.webkitTextStrokeWidth !== '0px') return false;
  // Transparent letters may show a background through them, or lie over a picture of the same text, as in a PDF viewer.
  const showsThem = (at: Element): boolean => getComputedStyle(at).backgroundClip === 'text' || isLayerOverCanvas(at);
  return style.position !== 'absolute' && !closest(element, showsThem);
}

/** A terminal draws on a canvas, and lays the same text over it. */
const isLayerOverCanvas = (element: Element): boolean =>
  getComputedStyle(element).position === 'absolute' &&
  isTransparent(getComputedStyle(element).color) &&
  !!element.parentElement &&
  !!unshadowed(element.parentElement).querySelector('canvas');

/** Notes whether a box whose overflow is not visible scrolls, and returns how it limits its content. */
export function clipInside(box: Box, element: Element, style: CSSStyleDeclaration, outer: Clip): Clip {
  const rect = box.rect as Rect;
  const { overflowX, overflowY } = style;
  const room = Math.min(
    overflowX === 'visible' ? Infinity : widthOf(box),
    overflowY === 'visible' ? Infinity : heightOf(box),
  );
  if (room <= 1 || !box.visible) {
    const spoken = box.visible ? room >= 0.5 : outer.spoken;
    box.visible = false;
    return { ...NOWHERE, spoken, owner: room <= 1 ? box : outer.owner };
  }
  // Some libraries hide the overflow and scroll it themselves.
  const byWheel = (box.listens & Listens.wheel) !== 0;
  const axis = (overflow: string, start: 'left' | 'top', end: 'right' | 'bottom'): [number, number] => {
    if (overflow === 'visible') return [outer[start], outer[end]];
    if (byWheel || overflow === 'auto' || overflow === 'scroll') return [-Infinity, Infinity];
    return [Math.max(rect[start], outer[start]), Math.min(rect[end], outer[end])];
  };
  const [left, right] = axis(overflowX, 'left', 'right');
  const [top, bottom] = axis(overflowY, 'top', 'bottom');
  const down = overflowY !== 'visible' && top === -Infinity ? element.scrollHeight - element.clientHeight : 0;
  const across = overflowX !== 'visible' && left === -Infinity ? element.scrollWidth - element.clientWidth : 0;
  if (down > 2 || across > 2) box.scroll = { left: element.scrollLeft, top: element.scrollTop, across, down };
  return { left, top, right, bottom, owner: outer.owner ?? box };
}

/** The body's overflow applies to the viewport, unless the root has one of its own. */
export function isViewport(element: Element): boolean {
  if (element !== document.body) return element === document.documentElement;
  return (
    getComputedStyle(document.documentElement).overflow === 'visible' || element.scrollHeight <= element.clientHeight
  );
}

/** Why a document shows nothing, as far as can be told. */
export function whyBlank(): string {
  const isHidden = (element: Element | null): boolean => {
    const style = element && getComputedStyle(element);
    return !!style && (style.display === 'none' || style.visibility !== 'visible' || style.opacity === '0');
  };
  if (isHidden(document.documentElement) || isHidden(document.body)) return 'its style keeps the whole of it hidden';
  if (document.readyState !== 'complete') return 'it is still loading';
  if (document.querySelector('canvas, img, svg, video')) return 'it holds only pictures, which a screenshot shows';
  return document.scripts.length > 0
    ? 'its scripts have drawn nothing, or not yet; page.console has their errors'
    : 'it is blank';
}
