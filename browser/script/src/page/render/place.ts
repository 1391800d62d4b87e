// Says where a line lies in the page, so that the host can choose what a first look shows.

import type { Landmark, Line } from '../../wire.gen.ts';
import {
  areAlike,
  type Box,
  childBoxes,
  enclosing,
  holdsControl,
  isBox,
  isHeading,
  isOutside,
  type Rect,
  type Run,
} from '../model/box.ts';
import { contentText } from '../model/content.ts';
import type { Written } from './passage.ts';

/** Fewer like siblings than this are a layout, not a list. */
const LEAST_LISTED = 8;

const BY_ROLE = new Map<string, Landmark>([
  ['main', 'main'],
  ['navigation', 'navigation'],
  ['menubar', 'navigation'],
  ['banner', 'header'],
  ['contentinfo', 'footer'],
  ['complementary', 'sidebar'],
  ['dialog', 'popup'],
  ['alert', 'popup'],
  ['menu', 'popup'],
  ['listbox', 'popup'],
]);
const BY_TAG = new Map<string, Landmark>([
  ['main', 'main'],
  ['nav', 'navigation'],
  ['header', 'header'],
  ['footer', 'footer'],
  ['aside', 'sidebar'],
  ['dialog', 'popup'],
]);

interface Place {
  /** What is said of each line that starts here. */
  facts: Pick<Line, 'landmark' | 'offscreen' | 'listed' | 'skipped' | 'level'>;
  /** The part of the screen that content can show in. */
  screen: Rect;
  /** A header or a footer here is an article's or a section's, and not the site's. */
  inSection: boolean;
}

function landmarkOf(box: Box, { facts, inSection }: Place): Landmark | undefined {
  const own = box.modal ? 'popup' : box.role ? BY_ROLE.get(box.role) : BY_TAG.get(box.tag);
  const isLocal = inSection && !box.role && (own === 'header' || own === 'footer');
  // A menu that lies in the page's flow is part of it.
  const isInFlow = own === 'popup' && (box.role === 'menu' || box.role === 'listbox') && !isFloating(box);
  return facts.landmark === 'popup' || isLocal || isInFlow ? facts.landmark : (own ?? facts.landmark);
}

function isFloating(box: Box | undefined, depth = 4): boolean {
  return (
    !!box && depth > 0 && (box.placed === 'absolute' || box.placed === 'fixed' || isFloating(box.parent, depth - 1))
  );
}

/** One of many like rows or cards. Paragraphs are alike too, but they are one text. */
function isListed(box: Box): boolean {
  const all = box.parent?.children ?? [];
  if (all.length < LEAST_LISTED || box.layout === 'inline' || box.tag === 'p') return false;
  const end = Math.min(all.length, box.position + 2 * LEAST_LISTED);
  let alike = 0;
  for (let i = Math.max(0, box.position - 2 * LEAST_LISTED); i < end && alike < LEAST_LISTED; i++) {
    const other = all[i] as Box | Run;
    if (isBox(other) && areAlike(box, other)) alike++;
  }
  return alike >= LEAST_LISTED && (box.layout === 'row' || holdsControl(box));
}

/** A row of up to seven cells that are each a control, with a figure. */
export function isWeek(row: Box): boolean {
  const days = childBoxes(row).filter((cell) => cell.chars > 0);
  const isDay = (cell: Box): boolean => holdsControl(cell) && /^\d\d?(?!\d)/.test(contentText(cell, 10));
  return days.length > 1 && days.length <= 7 && days.every(isDay);
}

const overlap = (a: Rect, b: Rect): Rect => ({
  left: Math.max(a.left, b.left),
  top: Math.max(a.top, b.top),
  right: Math.min(a.right, b.right),
  bottom: Math.min(a.bottom, b.bottom),
});

export function headingLevel({ tag, attributes }: Box): number {
  return Math.min(6, Math.max(1, Number(/^h[1-6]$/.test(tag) ? tag[1] : attributes['aria-level']) || 2));
}

/** The place of what is inside a box. */
function placeIn(box: Box, outer: Place, viewport: Rect): Place {
  const { rect, placed, scroll, tag } = box;
  if (box.layout === 'inline' && !placed && !box.role && !BY_TAG.has(tag)) return outer;
  const screen = placed === 'fixed' ? viewport : outer.screen;
  const landmark = landmarkOf(box, outer);
  const isShut = screen.right <= screen.left || screen.bottom <= screen.top;
  return {
    facts: {
      landmark,
      offscreen: (rect ? isShut || isOutside(rect, screen) : outer.facts.offscreen) || undefined,
      listed: outer.facts.listed || isListed(box) || undefined,
      skipped: outer.facts.skipped || box.skipped,
      level: isHeading(box) ? headingLevel(box) : outer.facts.level,
    },
    screen: scroll && rect ? overlap(screen, rect) : screen,
    inSection: outer.inSection || landmark !== undefined || tag === 'article' || tag === 'section',
  };
}

/** Lines with where they lie. The outermost modal, like the box that a look is confined to, takes nothing from what is around it. */
export function withPlaces(lines: Written[], viewport: Rect, scope?: Box): Line[] {
  const page: Place = { facts: {}, screen: viewport, inSection: false };
  const known = new Map<Box, Place>();
  const placeOf = (box: Box | undefined): Place => {
    if (!box) return page;
    let place = known.get(box);
    if (!place) {
      const startsAnew = box === scope || (box.modal && !enclosing(box.parent, ({ modal }) => modal));
      place = placeIn(box, startsAnew ? page : placeOf(box.parent), viewport);
      known.set(box, place);
    }
    return place;
  };
  return lines.map(({ spans, kind, key, frame, unread, fillable, operable, week, at }) => {
    const { landmark, offscreen, listed, skipped, level } = placeOf(at).facts;
    return { spans, kind, key, frame, unread, fillable, operable, week, landmark, offscreen, listed, skipped, level };
  });
}
