// Finds a point where a click really reaches an element, scrolling it clear if need be.

import type { Aimed, AimParams, AimThroughParams, FrameRef, Hit, Matrix, Point } from '../../wire.gen.ts';
import { closest, composedChildren, contains, elementAt, elementOf, lineage, unshadowed } from '../measure/dom.ts';
import { labelsOf } from '../measure/fields.ts';
import { type FrameElement, isFrame, tokenOf } from '../measure/frames.ts';
import { areaRect, imageOf } from '../measure/maps.ts';
import { outOf } from '../measure/placement.ts';
import { onScreen } from '../measure/zoom.ts';
import { type Box, enclosing, heightOf, type Rect } from '../model/box.ts';
import { idOf, lastReading, read, recentReading } from '../reading.ts';
import { phrase } from '../render/lines.ts';
import { forgetMotion, isMoving, isTransition } from './motion.ts';
import { controlOf, describe, fieldOf, mustExist, Refusal } from './refusal.ts';

/** Where to try within a box, as fractions of its sides: the middle first, then ever further out. */
const SPOTS = [0.5, 0.35, 0.65, 0.2, 0.8, 0.08, 0.92, 0.02, 0.98];
const GRID = SPOTS.flatMap((x, i) => SPOTS.map((y, j) => ({ x, y, order: i + j }))).sort((a, b) => a.order - b.order);
const ALIGNMENTS: ScrollLogicalPosition[] = ['center', 'end', 'start'];
/** Where sticky bars may leave a gap, as fractions of a pane's height. */
const GAPS = [0.7, 0.3, 0.9, 0.1, 0.6, 0.4, 0.8, 0.2];

/** A select widget draws its choice or its prompt over its field, and takes the click for it. */
function isDrawnOver(field: Box | undefined, hit: Box | undefined): boolean {
  if (field?.control?.role !== 'combobox' || !field.field || !hit) return false;
  const isSameWidget = (at: Box): boolean => at === field.parent || at === field.parent?.parent;
  const around = enclosing(hit, (at) => isSameWidget(at) || (at.control && at.chars === 0));
  return around !== undefined && isSameWidget(around) && heightOf(around) < 4 * heightOf(field);
}

/** Whether input at a point would act on the target, and not on a control inside it or over it. */
export function reaches(target: Element, { x, y }: Point): boolean {
  const hit = elementAt(x, y);
  const owner = [target, ...labelsOf(target)].find((each) => contains(each, hit));
  const reading = lastReading();
  if (!owner) return isDrawnOver(reading.boxes.get(target), hit && reading.boxes.get(hit));
  const inner = controlOf(hit, reading)?.source as Element | undefined;
  // A plain element or a region has no action of its own to protect.
  const isPlain = controlOf(target, reading)?.source !== target;
  return (
    !inner ||
    inner === target ||
    !contains(owner, inner) ||
    inner === owner ||
    fieldOf(owner) === inner ||
    (isPlain && !reading.boxes.get(target)?.control)
  );
}

function rectsOf(element: Element): Rect[] {
  const image = element instanceof HTMLAreaElement && imageOf(element);
  if (image) return [areaRect(element, image)];
  const own = [...unshadowed(element).getClientRects()].filter(({ width, height }) => width > 0 && height > 0);
  if (own.length > 0) return own.slice(0, 8).map((rect) => onScreen(element, rect));
  const range = document.createRange();
  return [...composedChildren(element)].flatMap((child) => {
    if (child instanceof Element) return rectsOf(child);
    range.selectNode(child);
    return [...range.getClientRects()].map((rect) => onScreen(element, rect));
  });
}

function* candidates(element: Element): Generator<Point> {
  for (const rect of rectsOf(element)) {
    const [left, top] = [Math.max(rect.left, 0), Math.max(rect.top, 0)];
    const [width, height] = [Math.min(rect.right, innerWidth) - left, Math.min(rect.bottom, innerHeight) - top];
    if (width < 1 || height < 1) continue;
    for (const spot of GRID) yield { x: Math.floor(left + width * spot.x), y: Math.floor(top + height * spot.y) };
  }
}

function clearPoint(target: Element, surface: Element, test: typeof reaches): Point | undefined {
  for (const point of candidates(surface)) if (test(target, point)) return point;
  return undefined;
}

function covered(target: Element, point: Point | undefined): Refusal {
  const hit = point && elementAt(point.x, point.y);
  if (!hit)
    return new Refusal(
      'hidden',
      phrase`${describe(target)} cannot be scrolled into view. Open whatever holds it, then look again.`,
    );
  if (getComputedStyle(target).pointerEvents === 'none')
    return new Refusal('disabled', phrase`${describe(target)} takes no pointer input at the moment.`);
  const inner = contains(target, hit) && (controlOf(hit, lastReading())?.source as Element | undefined);
  if (inner)
    return new Refusal('covered', phrase`A click anywhere on it would land on ${describe(inner)}. Act on that.`);
  // The outermost part of the cover says more than the speck that was hit.
  const cover =
    [...lineage(hit)]
      .filter((at) => !contains(at, target))
      .findLast((at) => getComputedStyle(at).position !== 'static') ?? hit;
  const isPassing = unshadowed(cover).getAnimations({ subtree: true }).some(isTransition);
  return new Refusal(
    isPassing ? 'moving' : 'covered',
    phrase`${describe(target)} is covered by ${describe(cover)}. Dismiss that first.`,
  );
}

export function bringIntoView(element: Element, block: ScrollLogicalPosition = 'center'): void {
  const drawn = (element instanceof HTMLAreaElement && imageOf(element)) || element;
  unshadowed(drawn).scrollIntoView({ block, inline: 'nearest', behavior: 'instant' });
}

/** Text fields draw their placeholder or value in a sibling that lies over them. */
export function reachesField(target: Element, point: Point): boolean {
  const hit = elementAt(point.x, point.y);
  const wrapper = [...lineage(target)]
    .slice(1, 4)
    .findLast(
      (at) =>
        unshadowed(at).getBoundingClientRect().height <= unshadowed(target).getBoundingClientRect().height * 3 + 20,
    );
  return reaches(target, point) || contains(target, hit) || (wrapper !== undefined && contains(wrapper, hit));
}

export function aim({ id, steady, forKeys, first }: AimParams): Aimed {
  if (first) forgetMotion();
  const reading = recentReading();
  const target = mustExist(id);
  const box = reading.boxes.get(target);
  const holder = box?.onHover ? enclosing(box, (at) => !at.onHover && heightOf(at) > 1) : undefined;
  if (holder && !clearPoint(target, target, reaches)) {
    const aimed = aimAt(elementOf(holder), [elementOf(holder)], (element, { x, y }) =>
      contains(element, elementAt(x, y)),
    );
    if (!clearPoint(target, target, reaches)) return { ...aimed, hover: true };
  }
  // A transparent element is not in the reading, yet shows once the pointer is over it.
  const surfaces = [target, ...labelsOf(target)].filter(
    (each) => reading.boxes.get(each)?.visible ?? getComputedStyle(each).opacity === '0',
  );
  if (surfaces.length === 0) {
    const isArriving = [...lineage(target)].some((at) => unshadowed(at).getAnimations().some(isTransition));
    throw new Refusal(
      isArriving ? 'moving' : 'hidden',
      phrase`${describe(target)} is not shown at the moment. Open or hover over whatever holds it, then look again.`,
    );
  }
  if (steady && isMoving(target))
    throw new Refusal('moving', phrase`${describe(target)} keeps moving. Wait for it to stop, then try again.`);
  return aimAt(target, surfaces, forKeys ? reachesField : reaches);
}

function aimAt(target: Element, surfaces: Element[], test: typeof reaches): Aimed {
  for (const surface of surfaces) {
    const middle = (): Point => {
      const { x, y, width, height } = onScreen(surface);
      return { x: x + width / 2, y: y + height / 2 };
    };
    for (const place of [undefined, ...ALIGNMENTS, ...GAPS]) {
      if (typeof place === 'number') scrollPoint(surface, middle, place);
      else if (place) bringIntoView(surface, place);
      const point = clearPoint(target, surface, test);
      if (point) return { ...point, scrolled: place !== undefined };
    }
  }
  const [surface = target] = surfaces;
  bringIntoView(surface);
  throw covered(target, candidates(surface).next().value);
}

function frameWith(token: string): FrameElement {
  const isIt = ({ source }: Box): boolean => tokenOf(source as FrameElement) === token;
  const box =
    lastReading().frames.find((each) => elementOf(each).isConnected && isIt(each)) ?? read().frames.find(isIt);
  if (!box)
    throw new Refusal(
      'hidden',
      phrase`The frame that holds that element is not shown at the moment. Look at the page again.`,
    );
  return box.source as FrameElement;
}

/** Where a child frame's viewport lies in this one. */
export function placeFrame({ token }: FrameRef): Matrix {
  const { a, b, c, d, e, f } = outOf(frameWith(token));
  return { a, b, c, d, e, f };
}

/** Scrolls the panes around an element, so that a point lies a fraction of the way down each. */
function scrollPoint(element: Element, locate: () => Point, fraction: number): void {
  for (const pane of [...lineage(element)].slice(1)) {
    const isPage = pane === document.documentElement;
    if (!isPage && !lastReading().boxes.get(pane)?.scroll) continue;
    const area = isPage ? new DOMRect(0, 0, innerWidth, innerHeight) : unshadowed(pane).getBoundingClientRect();
    const { x, y } = locate();
    const step = { left: x - area.left - area.width / 2, top: y - area.top - area.height * fraction };
    (isPage ? window : unshadowed(pane)).scrollBy({ ...step, behavior: 'instant' });
  }
}

/** Turns a point of a child frame into one of this frame, scrolling it clear. */
export function aimThrough({ token, x, y, steady }: AimThroughParams): Aimed {
  const frame = frameWith(token);
  if (steady && [...lineage(frame)].some((at) => unshadowed(at).getAnimations().some(isTransition))) {
    throw new Refusal(
      'moving',
      phrase`The frame that holds that element keeps moving. Wait for it to stop, then try again.`,
    );
  }
  const locate = (): Point => {
    const outer = outOf(frame).transformPoint({ x, y });
    return { x: Math.round(outer.x), y: Math.round(outer.y) };
  };
  for (const fraction of [undefined, 0.5, ...GAPS]) {
    if (fraction !== undefined) scrollPoint(frame, locate, fraction);
    const point = locate();
    if (elementAt(point.x, point.y) === frame) return { ...point, scrolled: fraction !== undefined };
  }
  throw covered(frame, locate());
}

/** Says what is at a point. For a child frame, it also gives the same point in that frame. */
export function hitTest({ x, y }: Point): Hit {
  const reading = read();
  const hit = elementAt(x, y) ?? document.documentElement;
  const element = (controlOf(hit, reading)?.source as Element | undefined) ?? closest(hit, 'label') ?? hit;
  const found = { id: idOf(element, reading), label: describe(element, reading) };
  if (!isFrame(hit)) return found;
  const inner = outOf(hit).inverse().transformPoint({ x, y });
  return { ...found, frame: tokenOf(hit), x: inner.x, y: inner.y };
}
