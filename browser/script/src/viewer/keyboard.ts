// Passes on keys, composed text and pastes, from a hidden field that holds the person's focus.

import { byId } from './dom.ts';
import { notify } from './notices.ts';
import { sendToTab } from './picture.ts';

/** A phone's Backspace names no key, and does nothing in an empty field. */
const PADDING = '  ';
const DOUBLE_ESCAPE_MS = 800;

const field = byId<HTMLTextAreaElement>('keys');
let escapedAt = Number.NEGATIVE_INFINITY;

export const focusPage = (): void => field.focus({ preventScroll: true });

/** On a phone the focus would bring up the keyboard. */
export function returnToPage(): void {
  if (matchMedia('(pointer: coarse)').matches) return;
  focusPage();
}

const press = (chord: string): void => sendToTab({ kind: 'key', text: chord });
const paste = (text?: string): void => void (text && sendToTab({ kind: 'paste', text }));

function reset(): void {
  field.value = PADDING;
  field.setSelectionRange(PADDING.length, PADDING.length);
}

/** Tab belongs to the page, so this is the way out. */
function leaves({ key, repeat, timeStamp }: KeyboardEvent): boolean {
  const isSecond = key === 'Escape' && !repeat && timeStamp - escapedAt < DOUBLE_ESCAPE_MS;
  escapedAt = key === 'Escape' && !isSecond ? timeStamp : Number.NEGATIVE_INFINITY;
  if (isSecond) byId(byId('request').hidden ? 'take' : 'done').focus();
  return isSecond;
}

function onKeyDown(event: KeyboardEvent): void {
  const { key, altKey, shiftKey } = event;
  const isShortcut = (event.ctrlKey || event.metaKey) && !event.getModifierState('AltGraph');
  const isPaste = (isShortcut && key.toLowerCase() === 'v') || (shiftKey && key === 'Insert');
  if (event.isComposing || isPaste || /^(Dead|Process|Unidentified|Shift|Control|Alt|Meta)$/.test(key)) return;
  event.preventDefault();
  if (leaves(event)) return;
  // Shift and Alt have already made a character what it is.
  const isNamed = [...key].length > 1;
  const held = [
    isShortcut && 'ControlOrMeta',
    isNamed && altKey && 'Alt',
    (isNamed || isShortcut) && shiftKey && 'Shift',
  ];
  press([...held.filter(Boolean), key].join('+'));
}

/** Takes what a phone's keyboard or an input method has written. */
function onInput(event: Event): void {
  if ((event as InputEvent).isComposing) return;
  const { value } = field;
  const text = value.startsWith(PADDING) ? value.slice(PADDING.length) : value.trimStart();
  reset();
  if (value.length < PADDING.length && !text) press('Backspace');
  else if (/^[ -~\n]$/.test(text)) press(text);
  // Several characters at once are a code or a password that the keyboard has offered.
  else if (event.type === 'input' && [...text].length > 1) paste(text);
  else if (text) sendToTab({ kind: 'text', text });
}

function onPaste(event: ClipboardEvent): void {
  event.preventDefault();
  paste(event.clipboardData?.getData('text/plain'));
}

export function listenToKeyboard(): void {
  reset();
  field.addEventListener('keydown', onKeyDown);
  field.addEventListener('input', onInput);
  field.addEventListener('compositionend', onInput);
  field.addEventListener('paste', onPaste);
  byId('keyboard').onclick = focusPage;
  byId('copy').onclick = () => press('ControlOrMeta+c');
  byId('paste').onclick = () =>
    navigator.clipboard.readText().then(paste, () => notify('Your browser did not let this page read the clipboard.'));
}
