// Tells what a page copies, which is often something that it never shows.

import { currentCause, isWatched } from './cause.ts';
import { hookMethod, listen, whenSettled } from './natives.ts';
import { note, untilSettled } from './requests.ts';

const MAX_SHOWN = 400;

function noteCopy(text: string): void {
  const rest = text.length > MAX_SHOWN ? `… (${text.length} characters; paste it for all)` : '';
  note(`The page copied to the clipboard: ${text.slice(0, MAX_SHOWN)}${rest}`);
}

function selected(): string {
  let field = document.activeElement;
  while (field?.shadowRoot?.activeElement) field = field.shadowRoot.activeElement;
  if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)) return `${getSelection() ?? ''}`;
  return field.type === 'password' ? '' : field.value.slice(field.selectionStart ?? 0, field.selectionEnd ?? undefined);
}

function onCopy(event: Event): void {
  const text = event.defaultPrevented ? (event as ClipboardEvent).clipboardData?.getData('text/plain') : selected();
  if (event.isTrusted && text) noteCopy(text);
}

async function plainText([item]: ClipboardItem[]): Promise<string> {
  return item?.types.includes('text/plain') ? (await item.getType('text/plain')).text() : `(${item?.types})`;
}

/** Tells of a write once it has succeeded. */
function hookWrite<T>(name: string, textOf: (written: T) => string | Promise<string>): void {
  hookMethod(window.Clipboard?.prototype, name, (call, _self, [written]) => {
    if (!isWatched(currentCause())) return call();
    const text = whenSettled(call(), async () => {
      try {
        return await textOf(written as T);
      } catch {
        return '(something that cannot be read)';
      }
    });
    return whenSettled(untilSettled(text), (copied) => noteCopy(copied as string));
  });
}

export function hookClipboard(): void {
  hookWrite('writeText', (text) => `${text}`);
  hookWrite('write', plainText);
  for (const type of ['copy', 'cut']) listen(window, type, onCopy);
}
