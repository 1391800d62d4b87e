// Gives a control's value and states. A password's value leaves only through a reading's `passwords`.

import {
  areAlike,
  type Box,
  type Control,
  childBoxes,
  isBox,
  isPainted,
  type Markup,
  NEAR,
  type Scroll,
  visit,
} from './box.ts';
import { ownText, pictureOf } from './content.ts';
import { iconName } from './hints.ts';
import { withoutControls } from './text.ts';

/** The same for every password, so that its length stays private too. */
const HIDDEN_VALUE = '••••••';
const CHOSEN_CLASS = /(^|\s|--|is-)(active|selected|current)(\s|$)/;
const TICK = /^(check|checkmark|tick|done)( |$)(?!box|list|square)/;

export interface State {
  value?: string;
  checked?: boolean;
  expanded?: boolean;
  selected?: boolean;
  disabled?: boolean;
  readOnly?: boolean;
  required?: boolean;
  invalid?: boolean;
  options?: string[];
  href?: string;
  /** The input's type, where it decides what a value must look like. */
  type?: string;
  /** Words for the outline that have no field of their own. */
  notes: string[];
}

/** The true value of a field or a gauge, or undefined for anything else. */
export const trueValue = ({ field, attributes }: Markup): string | undefined =>
  field ? field.value : (attributes['aria-valuetext'] ?? attributes['aria-valuenow']);

export function shownValue(markup: Markup): string | undefined {
  const value = trueValue(markup);
  return value && (markup.field?.password ? HIDDEN_VALUE : withoutControls(value));
}

function ariaFlag({ attributes }: Markup, name: string): boolean | undefined {
  const value = attributes[name];
  return value === 'true' ? true : value === 'false' ? false : undefined;
}

export const isChecked = (markup: Markup): boolean | undefined =>
  markup.field?.checked ?? ariaFlag(markup, 'aria-checked') ?? ariaFlag(markup, 'aria-pressed');

export const isReadOnly = (markup: Markup): boolean =>
  (markup.field !== undefined && 'readonly' in markup.attributes) || ariaFlag(markup, 'aria-readonly') === true;

/** 0% and 100% are kept for the very ends, where scrolling further is of no use. */
function progress(offset: number, range: number): string {
  const done = Math.abs(offset);
  if (done < 1 || done > range - 1) return done < 1 ? '0%' : '100%';
  return `${Math.min(99, Math.max(1, Math.round((100 * done) / range)))}%`;
}

const scrolled = ({ left, top, across, down }: Scroll): string =>
  down > 2 ? progress(top, down) : `sideways ${progress(left, across)}`;

/** The icons without a name that a box shows, and whether it hides any. */
function iconsIn(item: Box): { shown: Box[]; hides: boolean } {
  const found = { shown: [] as Box[], hides: item.hidesIcon === true };
  visit(item, (child) => {
    if (!isBox(child) || child.control) return false;
    const isIcon = child.chars === 0 && (/^(svg|i|img)$/.test(child.tag) || iconName(child) !== '');
    found.hides ||= child.hidesIcon === true || (isIcon && !child.visible);
    if (isIcon && child.visible && !child.onHover && !pictureOf(child)) found.shown.push(child);
    return !isIcon;
  });
  return found;
}

/** One of several like items may show that it is chosen by a tick alone, which the others hide or lack. */
function isTicked(box: Box): boolean {
  if (box.chars === 0 || !box.children.some(isBox)) return false;
  const { shown } = iconsIn(box);
  if (shown.length === 0) return false;
  const item = box.parent?.chars === box.chars ? box.parent : box;
  const near = item.parent?.children.slice(Math.max(0, item.position - NEAR), item.position + NEAR) ?? [];
  const peers = near
    .filter((other): other is Box => other !== item && isBox(other) && areAlike(item, other))
    .flatMap((other) => (item === box ? [other] : childBoxes(other).slice(0, 1)))
    .filter((other) => other.control && other.chars > 0);
  const isTick = (icon: Box): boolean => [icon, ...childBoxes(icon)].some((part) => TICK.test(iconName(part)));
  // Among commands that each have an icon of their own, a tick is only the icon of "Approve".
  const lacksIcon = peers.map(iconsIn).filter((other) => other.shown.length < shown.length);
  if (!shown.some(isTick)) return lacksIcon.some((other) => other.hides);
  return lacksIcon.length > 0 || (peers.length > 0 && peers.every((other) => iconsIn(other).shown.some(isTick)));
}

function notesOf({ box, field, kind, role }: Control): string[] {
  const notes: string[] = [];
  const { attributes } = field;
  if (field.field?.mixed || attributes['aria-checked'] === 'mixed') notes.push('mixed');
  if (attributes['aria-current'] && attributes['aria-current'] !== 'false') notes.push('current');
  const saysChoice = isChecked(field) !== undefined || attributes['aria-selected'] === 'true';
  if ((kind === 'link' || kind === 'button') && !saysChoice && isTicked(box)) notes.push('ticked');
  if (kind === 'link') return notes;
  // Tabs and choices that no markup declares show their state by a class alone.
  if (role === '' && kind === 'button' && CHOSEN_CLASS.test(attributes.class ?? '')) notes.push('selected');
  if (field.field && 'multiple' in attributes) notes.push('multiple');
  if (role === 'slider') {
    const bound = (end: string, usual: number): number =>
      Number(attributes[`aria-value${end}`] ?? attributes[end] ?? usual);
    notes.push(`${bound('min', 0)} to ${bound('max', 100)}`);
  }
  if (field.field?.type === 'media') notes.push(field.field.playing ? 'playing' : 'paused');
  if (kind === 'scroll' && box.scroll) notes.push(scrolled(box.scroll));
  return notes;
}

function valueIn(control: Control): string | undefined {
  const { box, field, kind, role, name } = control;
  // The field behind a painted editor holds a piece of the text at most.
  if (isPainted(control)) return undefined;
  const value = control.drawnValue ?? shownValue(field);
  if (value !== undefined || (role !== 'combobox' && kind !== 'fill')) return value;
  const text = ownText(box);
  return text === name ? undefined : text;
}

export function stateOf(control: Control): State {
  const { field, kind, box } = control;
  const state: State = { notes: notesOf(control), expanded: ariaFlag(field, 'aria-expanded') };
  if (field.disabled || ariaFlag(field, 'aria-disabled')) state.disabled = true;
  if (ariaFlag(field, 'aria-selected')) state.selected = true;
  if (box.address && 'href' in box.attributes) state.href = box.address;
  if (kind === 'link') return state;

  state.checked = isChecked(field) ?? (kind === 'toggle' ? false : undefined);
  state.value = valueIn(control);
  if (box.tag === 'summary') state.expanded = box.parent?.attributes.open !== undefined;
  const native = field.field;
  state.options = native?.options;
  if (/^(date|time|datetime-local|month|week|color|number|password)$/.test(native?.type ?? ''))
    state.type = native?.type;
  if (kind === 'fill' && isReadOnly(field)) state.readOnly = true;
  if ((native && 'required' in field.attributes) || ariaFlag(field, 'aria-required')) state.required = true;
  if (ariaFlag(field, 'aria-invalid') ?? native?.invalid) state.invalid = true;
  return state;
}
