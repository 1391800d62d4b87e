// Notices words that an action shows for a while, such as a toast, which the reading at its end would miss.

import { contains, elementAt, unshadowed } from '../measure/dom.ts';
import { isBox, type Reading, visit } from '../model/box.ts';
import { isWorkInProgress, tidy } from '../model/text.ts';

const MAX_WATCHED = 40;
const MAX_CHARS = 300;
/** What shows for less than this is a step in drawing the page, and nobody reads it. */
const READABLE_MS = 200;
const MAX_TOLD = 3;

interface Sighting {
  element: HTMLElement;
  first: number;
  last: number;
}

function isShown(element: HTMLElement): boolean {
  const { opacity, visibility } = getComputedStyle(element);
  return opacity !== '0' && visibility === 'visible' && element.offsetWidth > 1 && element.offsetHeight > 1;
}

/** In a control, such words are a caption: "Save as…". A disabled one may say "Saving…". */
const saysAtWork = (element: Element, text: string): boolean =>
  isWorkInProgress(text) && !unshadowed(element).closest('[role^=menu], [role=option], a, button:enabled');

function shownText(element: HTMLElement): string {
  const own = unshadowed(element);
  if (!own.isConnected || (own.textContent?.length ?? 0) > 4 * MAX_CHARS) return '';
  const text = isShown(element) ? tidy(own.innerText) : '';
  return text.length <= MAX_CHARS && /\p{L}/u.test(text) ? text : '';
}

/** The texts in a small part that say it is at work, such as the one beside a Stop button. */
function noticesIn(element: HTMLElement): Text[] {
  if ((unshadowed(element).textContent?.length ?? 0) > MAX_CHARS) return [];
  const [walker, found] = [document.createTreeWalker(element, NodeFilter.SHOW_TEXT), [] as Text[]];
  while (walker.nextNode()) found.push(walker.currentNode as Text);
  return found.filter(({ parentElement, data }) => saysAtWork(parentElement ?? element, tidy(data)));
}

const stillSaysAtWork = ({ isConnected, data, parentElement: holder }: Text): boolean =>
  isConnected && isWorkInProgress(tidy(data)) && !(holder instanceof HTMLElement && !isShown(holder));

function lettersOf(reading: Reading): string {
  let text = '';
  visit(reading.root, (part) => {
    if (!isBox(part) && !part.unseen) text += part.text;
  });
  return text.replace(/\s+/g, '').toLowerCase();
}

/** Whether a document that has just loaded says, in sight, that it is still at work. */
export function isStillLoading(): boolean {
  const path = "//body//text()[string-length() < 80 and (contains(., '…') or contains(., '...'))]";
  const found = document.evaluate(path, document, null, XPathResult.UNORDERED_NODE_SNAPSHOT_TYPE);
  return Array.from({ length: found.snapshotLength }, (_, i) => found.snapshotItem(i) as Text).some((node) => {
    const holder = node.parentElement;
    if (!(holder instanceof HTMLElement) || !saysAtWork(holder, tidy(node.data)) || !isShown(holder)) return false;
    const { x, y, width, height } = holder.getBoundingClientRect();
    return contains(holder, elementAt(x + width / 2, y + height / 2));
  });
}

export class Passing {
  private readonly watched = new Set<HTMLElement>();
  /** Bare words among other content, as a lazy part of a page puts up. */
  private readonly notices = new Set<Text>();
  private readonly sightings = new Map<string, Sighting>();
  private readonly ignored = new Set<Element>();
  /** The page says in words that it is at work. */
  isAtWork = false;

  /** Leaves out a list that the action opens only to close it again. */
  ignore(list: Element): void {
    this.ignored.add(list);
    for (const [text, { element }] of this.sightings) if (this.isIgnored(element)) this.sightings.delete(text);
  }

  private isIgnored(element: Element): boolean {
    return [...this.ignored].some((list) => contains(list, element) || contains(element, list));
  }

  /** Call this once a frame, with the nodes that the action has added or shown since the last. */
  look(fresh: Node[]): void {
    for (const node of fresh) {
      if (node instanceof Text && saysAtWork(node.parentElement ?? document.body, tidy(node.data))) {
        this.notices.add(node);
        continue;
      }
      const element = node instanceof HTMLElement ? node : node.parentElement;
      if (!(element instanceof HTMLElement) || !unshadowed(element).textContent?.trim()) continue;
      for (const notice of noticesIn(element)) this.notices.add(notice);
      this.watched.delete(element);
      this.watched.add(element);
    }
    const at = performance.now();
    this.isAtWork = [...this.notices].some(stillSaysAtWork);
    for (const element of this.watched) {
      if (this.watched.size > MAX_WATCHED || !element.isConnected) this.watched.delete(element);
      const text = this.watched.has(element) ? shownText(element) : '';
      if (saysAtWork(element, text)) this.isAtWork = true;
      else if (text && !this.isIgnored(element))
        this.sightings.set(text, { element, first: this.sightings.get(text)?.first ?? at, last: at });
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
