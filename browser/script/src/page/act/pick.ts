// Follows one combobox while the host opens it and chooses: where its list is, and what it shows.

import type { Combobox, Ref, SeekParams, Sought } from '../../wire.gen.ts';
import { closest, contains, elementOf, focusedElement, matches } from '../measure/dom.ts';
import { rawValue } from '../measure/fields.ts';
import { type Box, childBoxes, enclosing, heightOf, isBox, isInside, isPopup, type Reading } from '../model/box.ts';
import { nameStarting, type Option, optionNamed, optionsIn } from '../model/options.ts';
import { shorten, tidy } from '../model/text.ts';
import { idOf, read, recentReading } from '../reading.ts';
import { phrase } from '../render/lines.ts';
import { entryOf } from './inspect.ts';
import { mustExist, Refusal } from './refusal.ts';
import { activeWatch } from './watch.ts';

const LISTED_OPTIONS = 30;
/** How far out from its field a widget may draw its choice. */
const WIDGET_DEPTH = 4;
const CHOSEN = '[aria-selected=true], [aria-checked=true]';

interface Pick {
  target: Element;
  before: Reading;
  /** The names of the options that have come by. */
  seen: Set<string>;
  /** The search has gone back to the top of the list. */
  rewound: boolean;
  /** The name that is sought instead, once the whole list is known. */
  completed?: string;
  found?: Element;
}

let pick: Pick | undefined;

function current(): Pick {
  if (pick?.target.isConnected) return pick;
  throw new Refusal('stale', phrase`The combobox has left the page. Look at the page again.`);
}

/** The state may be on the field, or on a wrapper that the reading takes for the same control. */
const declarerOf = (target: Element, name: string): Element | undefined =>
  [target, closest(target, '[role=combobox]')].find((each) => each?.hasAttribute(name));

/** The mark may be on a wrapper of the option's words. */
const isMarked = (option: Element): boolean =>
  matches(option, CHOSEN) || option.parentElement?.matches(CHOSEN) === true;

function declaredLists(target: Element, reading: Reading): Box[] {
  const ids = ['aria-controls', 'aria-owns'].flatMap(
    (name) => declarerOf(target, name)?.getAttribute(name)?.split(/\s+/) ?? [],
  );
  return ids.flatMap((id) => {
    const list = (target.getRootNode() as Document).getElementById(id) ?? undefined;
    if (!list || list.getClientRects().length === 0) return [];
    // The list that is declared may be a stand-in for screen readers, beside the one that is drawn.
    const drawn = closest(list, (at) => heightOf(reading.boxes.get(at)) > 1);
    return (drawn && (drawn === list || !contains(drawn, target)) && reading.boxes.get(drawn)) || [];
  });
}

/** The outermost boxes with words that were not shown before, and that float or say that they are lists. */
function newLists(box: Box, before: Reading, own: Box | undefined): Box[] {
  if (box.chars === 0) return [];
  const old = before.boxes.get(box.source);
  const isNew = box.visible && !(old?.visible && old.chars > 0) && !isInside(own, box);
  const floats = (at: Box): boolean => isPopup(at) || (at.placed !== '' && !isInside(own, at));
  if (isNew && (enclosing(box, (at) => floats(at) && !isInside(own, at)) || matches(elementOf(box), 'ul, ol')))
    return [box];
  return childBoxes(box).flatMap((child) => newLists(child, before, own));
}

function listsOf({ target, before }: Pick, reading: Reading): Box[] {
  const declared = declaredLists(target, reading).filter((list) => list.chars > 0);
  return declared.length > 0 ? declared : newLists(reading.root, before, reading.boxes.get(target));
}

const holdsOtherField = (box: Box, own: Box): boolean =>
  box !== own &&
  (/^(fill|select)$/.test(box.control?.kind ?? '') || box.control?.role === 'combobox'
    ? !isInside(own, box)
    : childBoxes(box).some((child) => holdsOtherField(child, own)));

/** The words that the widget shows, without its list. */
function shownBy(own: Box, lists: Box[]): string {
  let widget = own;
  for (let depth = 0; depth < WIDGET_DEPTH; depth++) {
    const { parent } = widget;
    if (!parent || heightOf(parent) > 3 * heightOf(own) + 40 || holdsOtherField(parent, own)) break;
    widget = parent;
  }
  const wordsIn = (box: Box): string =>
    box.children
      .map((child) => {
        if (!isBox(child)) return child.unseen ? '' : child.text;
        if (lists.includes(child)) return ' ';
        return child.layout === 'inline' ? wordsIn(child) : ` ${wordsIn(child)} `;
      })
      .join('');
  return tidy(wordsIn(widget));
}

function filterOf(target: Element, lists: Box[], reading: Reading): number | undefined {
  const focused = focusedElement();
  const inner = reading.controls.find(
    ({ box, kind }) => kind === 'fill' && box.source !== target && lists.some((list) => isInside(box, list)),
  );
  const isNew = focused && (contains(target, focused) || !pick?.before.boxes.get(focused)?.visible);
  const field = focused !== target && isNew && entryOf(focused) === 'text' ? focused : inner && elementOf(inner.box);
  return field && idOf(field, reading);
}

export function beginPick({ id }: Ref): Combobox {
  pick = { target: mustExist(id), before: recentReading(), seen: new Set(), rewound: false };
  return pickState();
}

export function pickState(): Combobox {
  const { target, found } = current();
  const reading = recentReading();
  const [own, lists] = [reading.boxes.get(target), listsOf(current(), reading)];
  const said = declarerOf(target, 'aria-expanded')?.getAttribute('aria-expanded');
  return {
    expanded: said ? said === 'true' : lists.length > 0,
    shows: own ? shownBy(own, lists) : '',
    value: rawValue(target) ?? '',
    filter: filterOf(target, lists, reading),
    marked: !!found?.isConnected && isMarked(found),
  };
}

/** Moves a list on by most of its height, after one trip to its top. Returns whether it moved. */
function scrollOn(active: Pick, [first]: Option[]): boolean {
  const scrolls = (at: Element): boolean =>
    at.scrollHeight > at.clientHeight + 1 && getComputedStyle(at).overflowY !== 'visible';
  const pane = first && closest(elementOf(first.box).parentElement ?? undefined, scrolls);
  if (!pane || (pane !== active.target && contains(pane, active.target))) return false;
  const from = pane.scrollTop;
  const top = active.rewound || from === 0 ? from + pane.clientHeight * 0.8 : 0;
  pane.scrollTo({ top, behavior: 'instant' });
  active.rewound = true;
  return pane.scrollTop !== from;
}

export function seekOption({ text, scroll }: SeekParams): Sought {
  const active = current();
  const reading = read();
  const lists = listsOf(active, reading);
  for (const list of lists) activeWatch()?.passing.ignore(elementOf(list));
  const options = lists.flatMap(optionsIn);
  for (const { name } of options) active.seen.add(name);
  const names = [...active.seen];
  const sought = { seen: names.slice(0, LISTED_OPTIONS).map((name) => shorten(name, 80)), count: names.length };
  const option = optionNamed(active.completed ?? text, options);
  if (option) {
    const element = elementOf(option.box);
    active.found = element;
    // In a list that takes one choice, "selected" may only mean that the option is highlighted.
    const isMultiple = closest(element, '[aria-multiselectable=true]') !== undefined;
    const own = reading.boxes.get(active.target);
    const isShown = own !== undefined && shownBy(own, lists).includes(option.name);
    const undoes = isMarked(element) && (isMultiple || isShown);
    return { ...sought, id: idOf(element, reading), name: option.name, undoes };
  }
  if (!scroll) return sought;
  if (scrollOn(active, options)) return { ...sought, scrolled: true };
  // In a field that can be typed into, the start of a name may be all that the caller wants.
  if (active.completed !== undefined || rawValue(active.target) === text) return sought;
  [active.completed, active.rewound] = [nameStarting(text, names), false];
  return { ...sought, scrolled: active.completed !== undefined };
}

export function leavePick(): void {
  (focusedElement() as HTMLElement | undefined)?.blur();
}
