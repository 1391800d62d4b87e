// Notices words that an action shows for a while, such as a toast, which the reading at its end would miss.

import { isBox, type Reading, visit } from '../model/box.ts';
import { tidy } from '../model/text.ts';

const MAX_WATCHED = 40;
const MAX_CHARS = 300;
/** What shows for less than this is a step in drawing the page, and nobody reads it. */
const READABLE_MS = 200;
const MAX_TOLD = 3;
/** "Saving…" */
const AT_WORK = /^\p{L}[^\n]{2,40}(…|\.\.\.)$/u;

interface Sighting {
  element: HTMLElement;
  first: number;
  last: number;
}

function shownText(element: HTMLElement): string {
  if (!element.isConnected || (element.textContent?.length ?? 0) > 4 * MAX_CHARS) return '';
  const { opacity, visibility } = getComputedStyle(element);
  const isShown = opacity !== '0' && visibility === 'visible' && element.offsetWidth > 1 && element.offsetHeight > 1;
  const text = isShown ? tidy(element.innerText) : '';
  return text.length <= MAX_CHARS && /\p{L}/u.test(text) ? text : '';
}

function lettersOf(reading: Reading): string {
  let text = '';
  visit(reading.root, (part) => {
    if (!isBox(part) && !part.unseen) text += part.text;
  });
  return text.replace(/\s+/g, '').toLowerCase();
}

export class Passing {
  private readonly watched = new Set<HTMLElement>();
  private readonly sightings = new Map<string, Sighting>();
  /** The page says in words that it is at work. */
  isAtWork = false;

  /** Call this once a frame, with the nodes that the action has added or shown since the last. */
  look(fresh: Node[]): void {
    for (const node of fresh) {
      const element = node instanceof HTMLElement ? node : node.parentElement;
      if (!(element instanceof HTMLElement) || !element.textContent?.trim()) continue;
      this.watched.delete(element);
      this.watched.add(element);
    }
    const at = performance.now();
    this.isAtWork = false;
    for (const element of this.watched) {
      if (this.watched.size > MAX_WATCHED || !element.isConnected) this.watched.delete(element);
      const text = this.watched.has(element) ? shownText(element) : '';
      if (AT_WORK.test(text)) this.isAtWork ||= !element.closest('[role^=menu], [role=option], a');
      else if (text) this.sightings.set(text, { element, first: this.sightings.get(text)?.first ?? at, last: at });
    }
  }

  /** The texts that came and went between two readings. */
  gone(before: Reading, after: Reading): string[] {
    const gone = [...this.sightings]
      .filter(([text, { element, first, last }]) => last - first >= READABLE_MS && shownText(element) !== text)
      .map(([text]) => text);
    const known = gone.length > 0 ? `${lettersOf(before)}\n${lettersOf(after)}` : '';
    return gone
      .filter((text) => !known.includes(text.replace(/\s+/g, '').toLowerCase()))
      .filter((text, _, all) => !all.some((other) => other !== text && other.includes(text)))
      .slice(-MAX_TOLD);
  }
}
