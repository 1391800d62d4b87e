// The keyboard: a key's events, and what the browser would do for a real one.

import { type KeyInput, type Onward, unsupported } from '../wire.ts';
import { edit, editWithKey, isField, isShortcut, selectAll } from './editing.ts';
import { announceValue, BUBBLING, fire, into, tree } from './events.ts';
import { commitEdit, focused, radiosOf, tab } from './focus.ts';
import { scrollFrom } from './scroll.ts';

const BUTTON = 'button, summary, input:is([type=button], [type=submit], [type=reset], [type=image], [type=file])';
const TOGGLE = 'input:is([type=checkbox], [type=radio])';
const ARROWS: Record<string, [x: number, y: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const LINE_PIXELS = 40;
const PAGE_PART = 0.875;

/** The control that the space bar went down on, and presses as it comes up. */
let spaced: HTMLElement | undefined;

const isCharacter = (key: string): boolean => [...key].length === 1;
const is = (element: Element, selector: string): boolean => Element.prototype.matches.call(element, selector);
const target = (): HTMLElement => focused() ?? document.body ?? document.documentElement;

function send(type: string, { key, code, keyCode, modifiers }: KeyInput): boolean {
  const charCode = type !== 'keypress' ? 0 : key === 'Enter' ? 13 : (key.codePointAt(0) as number);
  const codes = { charCode, keyCode: charCode || keyCode, which: charCode || keyCode };
  return fire(target(), new KeyboardEvent(type, { ...BUBBLING, ...modifiers, ...codes, view: window, key, code }));
}

function submitFrom(field: HTMLInputElement): void {
  commitEdit();
  const { form } = field;
  if (!form) return;
  const all = (field.getRootNode() as Document).querySelectorAll<HTMLInputElement>('button, input');
  const controls = [...all].filter((each) => each.form === form);
  const button = controls.find(({ type }) => type === 'submit' || type === 'image');
  if (button) button.click();
  else if (controls.filter(isField).length <= 1) HTMLFormElement.prototype.requestSubmit.call(form);
}

function pressEnter(on: HTMLElement, { modifiers }: KeyInput): void {
  if (modifiers.ctrlKey || modifiers.metaKey ? on.isContentEditable || on instanceof HTMLTextAreaElement : false)
    return;
  if (on instanceof HTMLTextAreaElement) edit('insertLineBreak');
  else if (on.isContentEditable) edit(modifiers.shiftKey ? 'insertLineBreak' : 'insertParagraph');
  else if (is(on, `${BUTTON}, :any-link`)) fire(on, new PointerEvent('click', { ...BUBBLING, ...modifiers }));
  else if (on instanceof HTMLInputElement) submitFrom(on);
}

function pressEscape(on: Element): void {
  const closable = ':popover-open:not([popover=manual]), dialog:modal';
  const open = tree().closest(on, closable) ?? [...document.querySelectorAll(closable)].at(-1);
  if (!(open instanceof HTMLDialogElement) || !open.open) (open as HTMLElement | undefined)?.hidePopover();
  else if (open.getAttribute('closedby') !== 'none' && open.dispatchEvent(new Event('cancel', { cancelable: true })))
    open.close();
}

function stepNumber(field: HTMLInputElement, key: string): void {
  const [x, y] = ARROWS[key] ?? [0, 0];
  const [min, max, before] = [Number(field.min), Number(field.max || 100), field.value];
  const leaps = { Home: -1, End: 1, PageDown: -0.1, PageUp: 0.1 }[key];
  if (leaps) field.value = `${Number(before) + leaps * (max - min)}`;
  else if (field.step === 'any') field.value = `${Number(before) + x - y}`;
  else field.stepUp(x - y);
  if (field.value !== before) announceValue(field);
}

function stepRadio(radio: HTMLInputElement, by: number): void {
  const group = radiosOf(radio);
  const next = group.at((group.indexOf(radio) + by) % group.length);
  next?.focus();
  next?.click();
}

function scrollWithKey(on: Element, { key, modifiers }: KeyInput): void {
  const page = innerHeight * PAGE_PART;
  const [x, y] = ARROWS[key] ?? [0, 0];
  const leap = { PageDown: page, PageUp: -page, ' ': modifiers.shiftKey ? -page : page, Home: -1e8, End: 1e8 }[key];
  if (leap || x || y) scrollFrom(on, x * LINE_PIXELS, leap ?? y * LINE_PIXELS);
}

function doDefault(input: KeyInput): void {
  const { key, modifiers } = input;
  const [on, arrow] = [target(), ARROWS[key]];
  const types = isCharacter(key) && !modifiers.ctrlKey && !modifiers.metaKey && !modifiers.altKey;
  const isText = isField(on) || on.isContentEditable;
  if ((types || key === 'Enter') && !send('keypress', input)) return;
  if (key === 'Enter') pressEnter(on, input);
  else if (key === 'Tab') tab(modifiers.shiftKey);
  else if (key === 'Escape') pressEscape(on);
  else if (isShortcut(input) && key === 'a') selectAll();
  else if (isShortcut(input) && /^[cxv]$/.test(key)) throw unsupported("using the person's own clipboard");
  else if (isText && types) edit('insertText', key);
  else if (is(on, 'input[type=number]:read-write') && arrow?.[1]) stepNumber(on as HTMLInputElement, key);
  else if (isText) editWithKey(input);
  else if (key === ' ' && is(on, `${BUTTON}, ${TOGGLE}`)) spaced = on;
  else if (is(on, 'input[type=range]')) stepNumber(on as HTMLInputElement, key);
  else if (is(on, 'input[type=radio]') && arrow) stepRadio(on as HTMLInputElement, arrow[0] + arrow[1]);
  else if ((types || arrow) && is(on, `select, input:not(${BUTTON}, ${TOGGLE})`))
    throw unsupported('a key in a native menu or picker, which page.fill sets,');
  else scrollWithKey(on, input);
}

export function key(input: KeyInput): Onward | undefined {
  const on = target();
  if (tree().isFrame(on)) return into(on);
  const isAllowed = send(input.down ? 'keydown' : 'keyup', input);
  if (input.down && isAllowed) doDefault(input);
  if (!input.down && input.key === ' ') {
    if (isAllowed && spaced === on) on.click();
    spaced = undefined;
  }
  return undefined;
}

export function insert({ text }: { text: string }): Onward | undefined {
  const on = target();
  if (tree().isFrame(on)) return into(on);
  edit(text ? 'insertText' : 'delete', text);
  return undefined;
}
