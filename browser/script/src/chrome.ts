// Runs first in Chrome's isolated world, and gives the page script its link to the host.
// chrome/documents.go is the other end.

import { type SentFile, transferOf } from './transfer.ts';

declare const webskiffHost: (payload: string) => void;
type Navigate = Event & { downloadRequest: string | null; destination: { url: string } };

function onNavigate(event: Event): void {
  const { downloadRequest, destination } = event as Navigate;
  if (downloadRequest !== null) webskiffHost(`download ${destination.url.slice(0, 4000)}`);
}

/** Answers a file chooser where the browser cannot read our files, or dismisses one. */
function choose(this: HTMLInputElement, files: SentFile[] | null): void {
  if (!files?.length) {
    this.dispatchEvent(new Event('cancel', { bubbles: true }));
    return;
  }
  this.files = transferOf(files).files;
  for (const type of ['input', 'change']) this.dispatchEvent(new Event(type, { bubbles: true }));
}

if (!globalThis.webskiffListen)
  (globalThis as { navigation?: EventTarget }).navigation?.addEventListener('navigate', onNavigate);
globalThis.webskiffSend = (message) => webskiffHost(`message ${message}`);
Object.assign(globalThis, { webskiffChoose: choose });
// The page script may be running already: in a tab that is adopted again, or a world that outlived its document.
globalThis.webskiffAnnounce?.();
