// Moves the focus as a click or the Tab key does. A window in the background tells its page nothing of
// the focus, so there the events are made up.

import { tree } from './events.ts';

const FOCUSABLE =
  'a[href], area[href], button, input, select, textarea, summary, iframe, audio[controls], video[controls], [tabindex], ' +
  '[contenteditable]:not([contenteditable=false])';

let known: Element | undefined;
/** The field that has been typed into, and what it held before. */
let edited: { field: HTMLInputElement; value: string } | undefined;

export function focused(): HTMLElement | undefined {
  const element = tree().focusedElement() as HTMLElement | undefined;
  return element === document.body && !element?.isContentEditable ? undefined : element;
}

export function beginEdit(field: HTMLInputElement): void {
  if (edited?.field !== field) edited = { field, value: field.value };
}

/** Fires the change that leaving a field, or Enter in it, brings. */
export function commitEdit(): void {
  const done = edited;
  edited = undefined;
  if (done && done.field.value !== done.value) done.field.dispatchEvent(new Event('change', { bubbles: true }));
}

function tell(target: Element | undefined, types: [plain: string, bubbling: string], relatedTarget?: Element): void {
  for (const type of types)
    target?.dispatchEvent(new FocusEvent(type, { relatedTarget, composed: true, bubbles: type === types[1] }));
}

export function announceFocus(): void {
  const [before, now] = [known, focused()];
  if (before === now) return;
  known = now;
  if (document.hasFocus()) {
    edited = undefined;
    return;
  }
  commitEdit();
  tell(before?.isConnected ? before : undefined, ['blur', 'focusout'], now);
  tell(now, ['focus', 'focusin'], before);
}

export function focusFrom(pressed: Element): void {
  const target = tree().closest(pressed, FOCUSABLE) as HTMLElement | undefined;
  if (window !== top && !document.hasFocus()) window.focus();
  if (target) target.focus({ preventScroll: true });
  else focused()?.blur();
  announceFocus();
}

function* inTreeOrder(element: Element): Generator<HTMLElement> {
  yield element as HTMLElement;
  for (const child of tree().composedChildren(element)) if (child instanceof Element) yield* inTreeOrder(child);
}

export function radiosOf(radio: HTMLInputElement): HTMLInputElement[] {
  const all = [...(radio.getRootNode() as Document).querySelectorAll<HTMLInputElement>('input[type=radio]:enabled')];
  return all.filter((each) => each === radio || (each.name && each.name === radio.name && each.form === radio.form));
}

function isStop(element: HTMLElement, from: Element | undefined): boolean {
  if (!Element.prototype.matches.call(element, FOCUSABLE) || Number(element.getAttribute('tabindex')) < 0) return false;
  if (!(element instanceof HTMLInputElement) || element.type !== 'radio') return true;
  const group = radiosOf(element);
  return !group.includes(from as HTMLInputElement) && (element.checked || !group.some((each) => each.checked));
}

/** What is hidden, disabled or inert does not take the focus, and so is passed over. */
export function tab(backwards: boolean): void {
  const from = focused();
  const rank = (element: Element): number => Math.max(0, Number(element.getAttribute('tabindex'))) || 2 ** 31;
  const stops = [...inTreeOrder(document.documentElement)].filter((each) => each === from || isStop(each, from));
  stops.sort((a, b) => rank(a) - rank(b));
  if (backwards) stops.reverse();
  for (const next of stops.slice(stops.indexOf(from as HTMLElement) + 1)) {
    next.focus();
    if (focused() === from) continue;
    if (next instanceof HTMLInputElement && focused() === next) next.select();
    return;
  }
  from?.blur();
}
