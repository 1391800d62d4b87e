// Reads what is selected, in a field or in the document.

import type { Measured } from '../model/box.ts';
import { focusedElement } from './dom.ts';
import { isEditor, isPassword, rawValue } from './fields.ts';

export function selectionNow(): Measured['selection'] {
  const focused = focusedElement();
  if (focused instanceof HTMLInputElement || focused instanceof HTMLTextAreaElement) {
    const text = isPassword(focused) ? '' : focused.value.slice(focused.selectionStart ?? 0, focused.selectionEnd ?? 0);
    return text ? { text, whole: text === (focused as HTMLInputElement).value } : undefined;
  }
  const text = getSelection()?.toString().trim();
  return text ? { text, whole: !!focused && isEditor(focused) && text === rawValue(focused)?.trim() } : undefined;
}
