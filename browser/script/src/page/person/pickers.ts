// Keeps native menus and pickers shut, as no picture shows them, and has the live view offer their like.

import { PICKER_EVENT } from '../../link.ts';
import type { Choice, Picker, PickParams } from '../../wire.gen.ts';
import { announceInput } from '../act/assign.ts';
import { Refusal } from '../act/refusal.ts';
import { ask } from '../channel.ts';
import { closest, elementAt, focusedElement, matches } from '../measure/dom.ts';
import { labelsOf, optionLabel } from '../measure/fields.ts';
import { shorten, tidy } from '../model/text.ts';
import { words } from '../render/lines.ts';
import { afterPage, isAttended, tellPerson } from './attend.ts';

type Field = HTMLSelectElement | HTMLInputElement;

const MAX_LABEL = 200;

let offered: { field: Field; options: HTMLOptionElement[] } | undefined;

const hasMenu = (field?: Element): field is HTMLSelectElement =>
  field instanceof HTMLSelectElement &&
  !field.multiple &&
  field.size <= 1 &&
  getComputedStyle(field).appearance !== 'base-select';

const hasPicker = (field?: Element): field is HTMLInputElement =>
  field instanceof HTMLInputElement && /^(date|time|datetime-local|month|week|color)$/.test(field.type);

const hasSuggestions = (field?: Element): field is HTMLInputElement =>
  field instanceof HTMLInputElement && field.type !== 'range' && !hasPicker(field as Element) && !!field.list;

function optionsOf(field: Field): HTMLOptionElement[] {
  if (field instanceof HTMLSelectElement) {
    return [...field.options].filter((option) => !option.hidden && getComputedStyle(option).display !== 'none');
  }
  const typed = field.value.toLowerCase();
  return [...(field.list?.options ?? [])].filter(({ value, label }) =>
    `${value} ${label}`.toLowerCase().includes(typed),
  );
}

function choiceOf(option: HTMLOptionElement): Choice {
  const { parentElement: parent, value, selected } = option;
  const label = option.closest('datalist') ? [...new Set([value, optionLabel(option)])].join(' ') : optionLabel(option);
  const group = parent instanceof HTMLOptGroupElement ? shorten(tidy(parent.label), MAX_LABEL) : undefined;
  return { label: shorten(tidy(label), MAX_LABEL), group, selected, disabled: matches(option, ':disabled') };
}

/** A label may hold its own field, whose options are no part of the name. */
function nameOf(field: Field): string {
  const parts = [...(labelsOf(field)[0]?.childNodes ?? [])].filter((node) => !node.contains(field));
  return shorten(tidy(field.ariaLabel ?? parts.map((node) => node.textContent).join('')), MAX_LABEL);
}

function offer(field: Field, type = 'menu'): void {
  if (matches(field, ':disabled, input[readonly]:not([type=color])')) return;
  const { x, y, width, height } = field.getBoundingClientRect();
  const area = window === top && width > 0 ? { x, y, width, height } : undefined;
  const picker: Picker = { type, label: nameOf(field), area };
  if (hasPicker(field as Element)) {
    const { value, min, max, step } = field as HTMLInputElement;
    offered = { field, options: [] };
    tellPerson({ picker: { ...picker, type: field.type, value, min, max, step } });
    return;
  }
  offered = { field, options: optionsOf(field) };
  if (offered.options.length > 0) tellPerson({ picker: { ...picker, choices: offered.options.map(choiceOf) } });
}

/** A page that cancels the event has a widget of its own. */
function offerInstead(event: Event, field: Field, type?: string): void {
  afterPage(event, field, () => {
    if (event.defaultPrevented) return;
    event.preventDefault();
    field.focus({ preventScroll: true });
    offer(field, type);
  });
}

function onMouseDown(event: MouseEvent): void {
  if (!isAttended() || !event.isTrusted || event.button !== 0) return;
  const field = closest(elementAt(event.clientX, event.clientY), 'select');
  if (hasMenu(field)) offerInstead(event, field);
}

/** A label, a key or a script clicks a field too, and then the point says nothing. */
function onClick(event: MouseEvent): void {
  if (!isAttended()) return;
  const [target] = event.composedPath() as Element[];
  const inner = event.isTrusted && event.detail > 0 ? elementAt(event.clientX, event.clientY) : undefined;
  const field: Element | undefined = target instanceof HTMLInputElement ? target : inner;
  if (event.isTrusted && hasSuggestions(field)) offerInstead(event, field, 'suggestions');
  else if (hasPicker(field) && (event.isTrusted || field.type === 'color')) offerInstead(event, field);
}

function onKeyDown(event: KeyboardEvent): void {
  if (!isAttended() || !event.isTrusted) return;
  const [field, { key, altKey }] = [focusedElement(), event];
  const opens = /^( |Enter|F4)$/.test(key) || (altKey && /^Arrow(Up|Down)$/.test(key));
  // On a Mac a bare arrow opens the menu, too.
  if (hasMenu(field) && (opens || /^Arrow(Up|Down)$/.test(key))) offerInstead(event, field);
  else if ((hasPicker(field) && opens) || (hasSuggestions(field) && key === 'ArrowDown')) {
    offerInstead(event, field as Field);
  }
}

function onShowPicker(event: Event): void {
  const [field] = event.composedPath() as Element[];
  if (isAttended() && (hasMenu(field) || hasPicker(field) || hasSuggestions(field))) offer(field as Field);
}

/** A browser speaks of a form's first fault only. */
function onInvalid(event: Event): void {
  const field = event.target as Field;
  if (!isAttended() || ask('checking')) return;
  const first = [...(field.form?.elements ?? [field])].find((each) => matches(each, ':invalid:not(fieldset)'));
  if (field === first) tellPerson({ invalid: [nameOf(field), field.validationMessage].filter(Boolean).join(': ') });
}

export function listenForPickers(): void {
  addEventListener('mousedown', onMouseDown, true);
  addEventListener('click', onClick, true);
  addEventListener('keydown', onKeyDown, true);
  addEventListener(PICKER_EVENT, onShowPicker, true);
  addEventListener('invalid', onInvalid, true);
}

export function pick({ index, value }: PickParams): void {
  const option = offered?.options[index];
  if (!offered?.field.isConnected || (offered.options.length > 0 && !option?.isConnected)) {
    throw new Refusal('stale', [words('The page has changed that field meanwhile. Open it again.')]);
  }
  const { field } = offered;
  const stateOf = (): string | number => (field instanceof HTMLSelectElement ? field.selectedIndex : field.value);
  const before = stateOf();
  if (option && field instanceof HTMLSelectElement) option.selected = true;
  else field.value = option?.value ?? value;
  if (stateOf() !== before) announceInput(field);
}
