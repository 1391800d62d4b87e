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

/** Makes the action wait for a write, and tells of it once it has succeeded. */
const follow = (writing: unknown, text: string): Promise<unknown> =>
  whenSettled(untilSettled(writing), () => noteCopy(text));

/**
 * Content may be promised, and never come: an editor begins such a write at each click, in case a copy follows.
 * So only a write that has its content is waited for.
 */
async function followOnceFilled(writing: unknown, items: ClipboardItem[]): Promise<unknown> {
  // Its failure reaches the page through the promise that is returned here.
  whenSettled(writing, undefined, () => {});
  let text = '(something that cannot be read)';
  try {
    text = await plainText(items);
  } catch {}
  return follow(writing, text);
}

export function hookClipboard(): void {
  const clipboard = window.Clipboard?.prototype;
  hookMethod(clipboard, 'writeText', (call, _self, [text]) =>
    isWatched(currentCause()) ? follow(call(), `${text}`) : call(),
  );
  hookMethod(clipboard, 'write', (call, _self, [items]) =>
    isWatched(currentCause()) ? followOnceFilled(call(), items as ClipboardItem[]) : call(),
  );
  for (const type of ['copy', 'cut']) listen(window, type, onCopy);
}
