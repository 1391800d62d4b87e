// Finds what a narrow screen breaks: content that is too wide, and controls that are cut off or covered.
// It walks the DOM, as a reading leaves out what is cut off.

import type { Faults, Span } from '../../wire.gen.ts';
import {
  composedChildren,
  contains,
  elementAt,
  elementOf,
  lineage,
  matches,
  rectOf,
  tagOf,
  unshadowed,
} from '../measure/dom.ts';
import { tokensIn } from '../measure/frames.ts';
import { isViewport, UNCLIPPED } from '../measure/visibility.ts';
import type { Reading, Rect } from '../model/box.ts';
import { isRegion } from '../model/box.ts';
import { shorten, tidy } from '../model/text.ts';
import { read } from '../reading.ts';
import { own, phrase } from '../render/lines.ts';
import { reaches, reachesField } from './aim.ts';
import { describe, markupOf } from './refusal.ts';

const CONTROLS =
  'a[href], button, input, select, textarea, summary, [role=button], [role=link], [role=tab], [role=menuitem], [role=checkbox], [role=switch]';
/** A control that has lost more than this share of a side is cut off. */
const LOST_SHARE = 0.2;
const MAX_NAMED = 5;
const MAX_HIT_TESTS = 300;

/** What limits the content of a box, on each axis. */
interface Limit {
  area: Rect;
  across?: Element;
  down?: Element;
  /** A box between here and the limit was moved out of sight on purpose: a slide, or a closed drawer. */
  isStowed?: boolean;
  /** What is too wide here widens the page. */
  widensPage?: boolean;
}

interface Survey {
  reading: Reading;
  wide: Element[];
  /** Controls by what cuts them off. */
  cut: Map<Element, Element[]>;
  whole: Element[];
}

const isCutting = (overflow: string): boolean => overflow === 'hidden' || overflow === 'clip';
const share = (start: number, end: number, from: number, to: number): number =>
  Math.max(0, Math.min(end, to) - Math.max(start, from)) / (end - start);
const pageWidth = (): number => document.documentElement.clientWidth || innerWidth;

function add<K, V>(groups: Map<K, V[]>, key: K, value: V): void {
  groups.set(key, [...(groups.get(key) ?? []), value]);
}

function limitInside(element: Element, style: CSSStyleDeclaration, rect: Rect, outer: Limit): Limit {
  if (isViewport(element) || /^(inline|contents)$/.test(style.display)) return outer;
  const inner = { ...outer, area: { ...outer.area } };
  const narrow = (overflow: string, axis: 'across' | 'down', start: 'left' | 'top', end: 'right' | 'bottom'): void => {
    if (overflow === 'visible') return;
    const isNearest = rect[start] >= outer.area[start] && rect[end] <= outer.area[end];
    // An ellipsis says that there is more, and a pane can be scrolled to it.
    const cuts = isCutting(overflow) && style.textOverflow !== 'ellipsis';
    inner.area[start] = cuts ? Math.max(rect[start], outer.area[start]) : -Infinity;
    inner.area[end] = cuts ? Math.min(rect[end], outer.area[end]) : Infinity;
    inner[axis] = isNearest ? element : outer[axis];
    if (axis === 'across') inner.widensPage = false;
  };
  narrow(style.overflowX, 'across', 'left', 'right');
  narrow(style.overflowY, 'down', 'top', 'bottom');
  return inner;
}

function isStowed(style: CSSStyleDeclaration, rect: Rect, { area }: Limit): boolean {
  const shown =
    share(rect.left, rect.right, area.left, area.right) * share(rect.top, rect.bottom, area.top, area.bottom);
  const isSlid = style.transform !== 'none' || style.translate !== 'none';
  const isPlaced = style.position === 'absolute' || style.position === 'fixed';
  const isSlide = Math.abs(rect.right - rect.left - (area.right - area.left)) < 2 && rect.left !== area.left;
  return (isSlid && rect.left < area.left - 1) || (shown === 0 && (isSlid || isPlaced || isSlide));
}

function judge(element: Element, rect: Rect, limit: Limit, survey: Survey): void {
  const { area, across, down } = limit;
  const isCutAcross = share(rect.left, rect.right, area.left, area.right) < 1 - LOST_SHARE;
  const isCutDown = share(rect.top, rect.bottom, area.top, area.bottom) < 1 - LOST_SHARE;
  if (!isCutAcross && !isCutDown) survey.whole.push(element);
  else if (!limit.isStowed) add(survey.cut, (isCutAcross ? across : down) ?? document.documentElement, element);
}

/** `placed` is the limit of what is positioned absolutely. `isWide` says that a box around has been named. */
function walk(element: Element, flow: Limit, placed: Limit, isWide: boolean, survey: Survey): void {
  const style = getComputedStyle(element);
  if (style.display === 'none' || style.opacity === '0' || matches(element, '[inert], [aria-hidden=true]')) return;
  const rect = rectOf(element);
  const isFixed = style.position === 'fixed';
  const screen = { area: { left: 0, top: 0, right: pageWidth(), bottom: innerHeight } };
  let limit: Limit = isFixed ? screen : style.position === 'absolute' ? placed : flow;
  const hasSize = rect.right - rect.left > 2 && rect.bottom - rect.top > 2;
  // Closed on purpose, or kept for screen readers.
  if (!hasSize && style.overflowX + style.overflowY !== 'visiblevisible' && !isViewport(element)) return;
  if (hasSize && isStowed(style, rect, limit)) limit = { ...limit, isStowed: true };

  const control = survey.reading.boxes.get(element)?.control;
  const isControl = control ? !isRegion(control) : matches(element, CONTROLS);
  const isShown = hasSize && style.visibility === 'visible' && element.checkVisibility?.() !== false;
  if (isShown && isControl) judge(element, rect, limit, survey);
  const sticksOut =
    !isWide && hasSize && !!limit.widensPage && (rect.right + scrollX > pageWidth() + 1 || rect.left + scrollX < -1);
  if (sticksOut && !limit.isStowed) survey.wide.push(element);

  const inner = limitInside(element, style, rect, limit);
  const holdsPlaced = style.position !== 'static' || style.transform !== 'none';
  const named = survey.wide.length;
  for (const child of composedChildren(element))
    if (child instanceof Element) walk(child, inner, holdsPlaced ? inner : placed, isWide || sticksOut, survey);
  // A long word sticks out of a box that itself fits.
  const spills = inner.widensPage && rect.left + scrollX + element.scrollWidth > pageWidth() + 1;
  if (spills && !isWide && !sticksOut && survey.wide.length === named) survey.wide.push(element);
}

function pageLimit(): Limit {
  const root = getComputedStyle(document.documentElement);
  const { overflowX } = root.overflow === 'visible' && document.body ? getComputedStyle(document.body) : root;
  const area = { ...UNCLIPPED, top: -scrollY };
  const side = root.direction === 'rtl' ? { right: pageWidth() - scrollX } : { left: -scrollX };
  if (isCutting(overflowX)) return { area: { ...area, left: 0, right: pageWidth() } };
  return { area: { ...area, ...side }, widensPage: true };
}

/** What lies over a control's middle, if the middle is on the screen. */
function coverOf(control: Element): Element | undefined {
  const [rect] = control.getClientRects();
  const point = rect && { x: rect.x + rect.width / 2, y: rect.y + rect.height / 2 };
  const hit = point && elementAt(point.x, point.y);
  if (!point || !hit || contains(control, hit) || contains(hit, control)) return undefined;
  if ((matches(control, 'input, textarea, select') ? reachesField : reaches)(control, point)) return undefined;
  const around = [...lineage(hit)].filter((at) => !contains(at, control));
  return around.findLast((at) => getComputedStyle(at).position !== 'static') ?? hit;
}

function isScrolledAway(control: Element, reading: Reading): boolean {
  const { left, top, right, bottom } = rectOf(control);
  const [x, y] = [(left + right) / 2, (top + bottom) / 2];
  return reading.panes.map(elementOf).some((pane) => {
    const area = rectOf(pane);
    return contains(pane, control) && (x < area.left || x > area.right || y < area.top || y > area.bottom);
  });
}

/** A control counts as covered where it is, and also in the middle of the screen, clear of sticky bars. */
function coveredControls(candidates: Element[], reading: Reading): Map<Element, Element[]> {
  const covers = new Map<Element, Element[]>();
  const from = { left: scrollX, top: scrollY };
  for (const control of candidates) {
    if (getComputedStyle(control).pointerEvents === 'none' || isScrolledAway(control, reading)) continue;
    const { top, bottom } = rectOf(control);
    if (top >= 0 && bottom <= innerHeight && !coverOf(control)) continue;
    scrollBy({ top: (top + bottom - innerHeight) / 2, behavior: 'instant' });
    const cover = coverOf(control);
    if (cover) add(covers, cover, control);
  }
  scrollTo({ ...from, behavior: 'instant' });
  return covers;
}

function nameOf(element: Element, reading: Reading): Span[] {
  if (reading.boxes.get(element)?.control) return describe(element, reading);
  const said = element.getAttribute('aria-label') || element.textContent || element.getAttribute('placeholder') || '';
  return said.trim() ? phrase`<${markupOf(element)}> ${shorten(tidy(said), 40)}` : phrase`<${markupOf(element)}>`;
}

function list(names: Span[][]): Span[] {
  const spans = names.slice(0, MAX_NAMED).flatMap((name, i) => (i > 0 ? [own(', '), ...name] : name));
  return names.length > MAX_NAMED ? [...spans, own(` and ${names.length - MAX_NAMED} more`)] : spans;
}

const pixels = (length: number): Span[] => [own(`${Math.round(length)} px`)];

/** An element with no id or class is found by its first words, unless those would name controls that are fine. */
function sized(element: Element, width = rectOf(element).right - rectOf(element).left): Span[] {
  const isQuoted = markupOf(element) === tagOf(element) && !unshadowed(element).querySelector(CONTROLS);
  const start = isQuoted ? shorten(tidy(unshadowed(element).textContent), 30) : '';
  return phrase`<${markupOf(element)}>${start && ` "${start}"`} (${pixels(width)} wide)`;
}

/** The box within a container that is too wide for it, which is what to change. */
function causeOf(control: Element, container: Element): Span[] {
  const room = container === document.documentElement ? pageWidth() : container.clientWidth;
  const between = [...lineage(control)].filter((at) => !contains(at, container));
  const widest = between.findLast((at) => rectOf(at).right - rectOf(at).left > room + 1);
  return widest ? phrase`, around ${sized(widest)}` : [];
}

export function layoutFaults(): Faults {
  const reading = read();
  const survey: Survey = { reading, wide: [], cut: new Map(), whole: [] };
  const [root, limit] = [document.documentElement, pageLimit()];
  walk(root, limit, limit, false, survey);
  const names = (controls: Element[]): Span[] => list(controls.map((each) => nameOf(each, reading)));
  const lines: Span[][] = [];
  const width = (document.scrollingElement ?? root).scrollWidth;
  if (limit.widensPage && width > pageWidth() + 1) {
    const culprits = list(
      survey.wide.map((each) => sized(each, Math.max(each.scrollWidth, rectOf(each).right - rectOf(each).left))),
    );
    lines.push(phrase`Too wide: ${pixels(width)} of content in a viewport of ${pixels(pageWidth())}, from ${culprits}`);
  }
  for (const [container, controls] of survey.cut) {
    const by = container === root ? [own('the viewport')] : phrase`the overflow of ${sized(container)}`;
    lines.push(phrase`Cut off: ${names(controls)}, by ${by}${causeOf(controls[0] as Element, container)}`);
  }
  const modals = reading.modals.map(elementOf);
  const open = survey.whole.filter((each) => modals.length === 0 || modals.some((modal) => contains(modal, each)));
  for (const [cover, controls] of coveredControls(open.slice(0, MAX_HIT_TESTS), reading))
    lines.push(phrase`Covered: ${names(controls)}, by ${nameOf(cover, reading)}`);
  if (open.length > MAX_HIT_TESTS)
    lines.push([own(`Only the first ${MAX_HIT_TESTS} of ${open.length} controls were checked for a cover.`)]);
  return { lines, frames: tokensIn(reading.frames) };
}
