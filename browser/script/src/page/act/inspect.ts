// Says what kind of thing a target is, so that the host can choose how to act on it, or refuse.

import type { Blocked, Entry, Facts, InspectParams, Ref } from '../../wire.gen.ts';
import { attributeOf, closest, matches } from '../measure/dom.ts';
import { isEditor, isPassword, markupNow, submitButtonOf } from '../measure/fields.ts';
import { isChecked, isReadOnly } from '../model/state.ts';
import { idOf, noteActedOn, read, readIfChanged, recentReading } from '../reading.ts';
import { phrase } from '../render/lines.ts';
import { describe, fieldOf, mustExist, Refusal } from './refusal.ts';

export function entryOf(field: Element): Entry {
  if (field instanceof HTMLSelectElement) return 'value';
  if (field instanceof HTMLInputElement) {
    if (/^(text|search|url|tel|email|password|number)$/.test(field.type)) return 'text';
    if (/^(date|time|datetime-local|month|week|color|range)$/.test(field.type)) return 'value';
    return field.type === 'file' ? 'file' : 'none';
  }
  if (field instanceof HTMLTextAreaElement || isEditor(field) || Reflect.get(field, 'editContext')) return 'text';
  return matches(field, '[aria-valuenow]') && /^(slider|spinbutton)$/.test(attributeOf(field, 'role') ?? '')
    ? 'slider'
    : 'none';
}

/** The field behind a target: itself, what it labels, or the editor that it is part of. */
export function editableOf(target: Element): Element {
  return ((target as HTMLElement).isContentEditable && closest(target, isEditor)) || fieldOf(target);
}

/** A search box suggests queries, and choosing one would send it. */
function isCombobox(field: Element, role: string | undefined): boolean {
  const entry = entryOf(field);
  if (entry === 'none') return role === 'combobox' || matches(field, '[role=combobox], [aria-haspopup=listbox]');
  if (entry !== 'text' || !(field instanceof HTMLInputElement) || field.list) return false;
  const declares = matches(field, '[role=combobox], [role=combobox] > *') && !closest(field, '[role=listbox]');
  return declares && (field.readOnly || !closest(field, 'search, [role=search]'));
}

function isBlocked(element: Element): Blocked | undefined {
  // A disabled fieldset disables its fields, which `:disabled` knows, but not the links in it.
  if (closest(element, (at) => matches(at, ':is(:disabled, [aria-disabled="true"]):not(fieldset)'))) return 'disabled';
  return closest(element, '[inert]') ? 'inert' : undefined;
}

export function inspect({ id, fresh }: InspectParams): Facts {
  const reading = fresh ? readIfChanged() : recentReading();
  const target = mustExist(id);
  const field = editableOf(target);
  const markup = markupNow(field);
  noteActedOn(target);
  return {
    label: describe(target, reading),
    entry: entryOf(field),
    blocked: isBlocked(field) ?? isBlocked(target),
    readOnly: isReadOnly(markup),
    checked: isChecked(markup) ?? (reading.boxes.get(target)?.control?.kind === 'toggle' ? false : undefined),
    radio: (field as HTMLInputElement).type === 'radio' || /radio/.test(attributeOf(field, 'role') ?? ''),
    multiple: field instanceof HTMLInputElement ? field.type === 'file' && field.multiple : true,
    password: isPassword(field),
    shown: reading.boxes.get(target)?.visible === true,
    picker: entryOf(field) === 'value' && !/^(range|select-multiple)$/.test((field as HTMLInputElement).type),
    multiline: !(field instanceof HTMLInputElement),
    combobox: isCombobox(field, reading.boxes.get(target)?.control?.role),
  };
}

function formOf(id: number): HTMLFormElement {
  const target = mustExist(id);
  const form = (fieldOf(target) as HTMLInputElement).form ?? closest(target, 'form');
  if (form instanceof HTMLFormElement) return form;
  throw new Refusal(
    'not_form',
    phrase`${describe(target)} is not in a form. Click its button, or press Enter in it with page.key.`,
  );
}

/** The id of the button that a person would press to send a form, or 0 where none shows. */
export function submitButton({ id }: Ref): number {
  const reading = read();
  const own = mustExist(id) as HTMLButtonElement;
  const button = own.type === 'submit' && own.form ? own : submitButtonOf(formOf(id));
  return button && reading.boxes.get(button)?.control ? idOf(button, reading) : 0;
}

export function submitForm({ id }: Ref): void {
  HTMLFormElement.prototype.requestSubmit.call(formOf(id));
}
