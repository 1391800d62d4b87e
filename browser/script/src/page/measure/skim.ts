// Chooses what a first look at a large page need not read: the parts far from the screen, which it would only fold.

import { append, type Box, heightOf, newBox, type Rect } from '../model/box.ts';
import { singleSpaced } from '../model/text.ts';
import { closest, composedParent, elementOf, rectOf, shadowOf, shadowRoots, tagOf, unshadowed } from './dom.ts';
import { isPassword } from './fields.ts';
import { isFrame } from './frames.ts';

/** A page with fewer elements is read whole in about a frame or two. */
const WORTH_SKIMMING = 2000;
/** So many screens above and below this one hold more than a first look has room for. */
const NEAR_SCREENS = 2;
/** A first look names fewer sections than this, and shows fewer fields from far down. */
const MAX_SIGNPOSTS = 40;
const FIELDS = 'input:not([type=hidden]), select, textarea, button, [role=button], [contenteditable]';
const WHOLE = '[aria-rowcount], a, button, label, [role=button], [role=link]';

/** The elements that are near the screen, or that a first look gives wherever they are, with all that holds them. */
function neededElements(): Set<Element> {
  const [top, bottom] = [-NEAR_SCREENS * innerHeight, (NEAR_SCREENS + 1) * innerHeight];
  const isNear = (rect: Rect): boolean => rect.bottom > rect.top && rect.bottom > top && rect.top < bottom;
  const needed = new Set<Element>();
  const need = (element: Element): void => {
    for (let at: Element | undefined = element; at && !needed.has(at); at = composedParent(at)) needed.add(at);
  };
  const search = (tree: Document | ShadowRoot): void => {
    tree.querySelectorAll('*').forEach((each) => {
      const tag = tagOf(each);
      // A password must be masked wherever the page repeats it, and a frame may hold one.
      if (isNear(rectOf(each)) || (tag === 'input' && isPassword(each)) || isFrame(each, tag)) need(each);
      const root = shadowOf(each);
      if (root) search(root);
    });
  };
  search(document);
  const select = (selector: string): Element[] => [...document.querySelectorAll(selector)];
  const fields = select(FIELDS);
  for (const signposts of [select('h1, h2'), select('h3, h4, h5, h6, [role=heading]'), fields, fields.toReversed()])
    signposts.slice(0, MAX_SIGNPOSTS).forEach(need);
  return needed;
}

export const elementCount = (): number =>
  [document, ...shadowRoots()].reduce((count, root) => count + root.querySelectorAll('*').length, 0);
export const isWorthSkimming = (count = elementCount()): boolean => count >= WORTH_SKIMMING;

/** The outermost elements that this document's skim left out. */
const skipped = new WeakSet<Element>();

export const wasSkipped = (element: Element): boolean => skipped.has(element);

export class Skimmer {
  private readonly needed = neededElements();
  /** The box that stands for the latest that were left out, and how much text its parent then had. */
  private run: { box: Box; rect: Rect; chars: number } | undefined;

  /** What fits on a screen is judged as a whole. So is what counts its children, or is named by them. */
  thins(box: Box): boolean {
    return heightOf(box) > innerHeight && box.tag !== 'ol' && !closest(elementOf(box), WHOLE);
  }

  /** Leaves out a child that is not needed, and says whether it did. One box stands for each run of them. */
  skip(element: Element, parent: Box): boolean {
    if (this.needed.has(element) || /^(inline|contents|none)/.test(getComputedStyle(element).display)) return false;
    const rect = rectOf(element);
    if (rect.bottom <= rect.top) return false;
    skipped.add(element);
    if (this.run?.box.parent !== parent || this.run.chars !== parent.chars) {
      const box = Object.assign(newBox(element, '', {}), { layout: 'block', structured: true, unread: true, rect });
      append(parent, box);
      this.run = { box, rect, chars: 0 };
    }
    const chars = singleSpaced(unshadowed(element).textContent ?? '').length;
    this.run.box.chars += chars;
    this.run.chars = parent.chars += chars;
    this.run.rect.bottom = rect.bottom;
    return true;
  }
}
