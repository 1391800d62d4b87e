// What keys do in text. Edits go through the browser's own commands, so undo, maxlength and the input
// events are those of real typing.

import { type KeyInput, unsupported } from '../wire.ts';
import { beginEdit, focused } from './focus.ts';

type Field = HTMLInputElement | HTMLTextAreaElement;
type Unit = 'character' | 'word' | 'line' | 'lineboundary' | 'documentboundary';

const IS_MAC = navigator.platform.startsWith('Mac');

export const isField = (element: unknown): element is Field =>
  element instanceof HTMLTextAreaElement ||
  (element instanceof HTMLInputElement && /^(text|search|url|tel|password|email|number)$/.test(element.type));

export const isShortcut = ({ modifiers }: KeyInput): boolean => (IS_MAC ? modifiers.metaKey : modifiers.ctrlKey);

export function edit(command: string, text?: string): void {
  const field = focused();
  if (isField(field)) beginEdit(field as HTMLInputElement);
  // A field that has lost the focus may still have the selection.
  if (isField(field) || field?.isContentEditable) document.execCommand(command, false, text);
}

function stepFrom(text: string, at: number, forward: boolean, unit: Unit): number {
  const lineStart = (from: number): number => text.slice(0, from).lastIndexOf('\n') + 1;
  const lineEnd = (from: number): number => `${text}\n`.indexOf('\n', from);
  switch (unit) {
    case 'character': {
      const char = new Intl.Segmenter().segment(text).containing(forward ? at : at - 1);
      return char ? char.index + (forward ? char.segment.length : 0) : at;
    }
    case 'word':
      return forward
        ? at + (/^\s*\S*/.exec(text.slice(at))?.[0].length ?? 0)
        : text.slice(0, at).trimEnd().search(/\S*$/);
    case 'line': {
      if (forward ? lineEnd(at) === text.length : lineStart(at) === 0) return forward ? text.length : 0;
      const start = forward ? lineEnd(at) + 1 : lineStart(lineStart(at) - 1);
      return Math.min(start + at - lineStart(at), lineEnd(start));
    }
    case 'lineboundary':
      return forward ? lineEnd(at) : lineStart(at);
    default:
      return forward ? text.length : 0;
  }
}

function moveCaret(forward: boolean, unit: Unit, extend: boolean): void {
  const field = focused();
  if (!isField(field))
    return void getSelection()?.modify(extend ? 'extend' : 'move', forward ? 'forward' : 'backward', unit);
  const { selectionStart: start, selectionEnd: end, value } = field;
  if (start === null || end === null) throw unsupported(`moving the caret in a field of type ${field.type}`);
  const [anchor, caret] = field.selectionDirection === 'backward' ? [end, start] : [start, end];
  const collapses = !extend && start !== end && unit === 'character';
  const to = collapses ? (forward ? end : start) : stepFrom(value, caret, forward, unit);
  const from = extend ? anchor : to;
  field.setSelectionRange(Math.min(from, to), Math.max(from, to), to < from ? 'backward' : 'forward');
}

function hasSelection(): boolean {
  const field = focused();
  return isField(field) ? field.selectionStart !== field.selectionEnd : !getSelection()?.isCollapsed;
}

export function selectAll(): void {
  const field = focused();
  if (isField(field)) field.select();
  else document.execCommand('selectAll');
}

const FORMATS: Record<string, string> = { b: 'bold', i: 'italic', u: 'underline' };

/** Does what a key does in the focused text. */
export function editWithKey(input: KeyInput): void {
  const { key, modifiers } = input;
  const byWord = IS_MAC ? modifiers.altKey : modifiers.ctrlKey;
  const sideways = byWord ? 'word' : isShortcut(input) ? 'lineboundary' : 'character';
  const move = (forward: boolean, unit: Unit): void => moveCaret(forward, unit, modifiers.shiftKey);
  if (key === 'ArrowLeft' || key === 'ArrowRight') move(key === 'ArrowRight', sideways);
  else if (key === 'ArrowUp' || key === 'ArrowDown')
    move(key === 'ArrowDown', IS_MAC && isShortcut(input) ? 'documentboundary' : 'line');
  else if (key === 'Home' || key === 'End')
    move(key === 'End', isShortcut(input) ? 'documentboundary' : 'lineboundary');
  else if (key === 'Backspace' || key === 'Delete') {
    if (sideways !== 'character' && !hasSelection()) moveCaret(key === 'Delete', sideways, true);
    edit(key === 'Delete' ? 'forwardDelete' : 'delete');
  } else if (isShortcut(input)) {
    const letter = key.toLowerCase();
    const command = letter === 'z' ? (modifiers.shiftKey ? 'redo' : 'undo') : letter === 'y' ? 'redo' : FORMATS[letter];
    if (command) edit(command);
  }
}
