// Collects the parts of the page that may have changed since it was last measured.

import { attributeOf, childElements, composedParent, hostOf, matches, shadowOf, unshadowed } from './dom.ts';
import type { Dependencies, Trait } from './selectors.ts';

/** After this many changes, measuring everything is cheaper than following each. */
const MAX_CHANGES = 2000;

export interface Staleness {
  /** Nothing in these can be kept. */
  whole: Set<Node>;
  /** Those, the nodes that changed in themselves, and all their ancestors. */
  touched: Set<Node>;
}

/** The changes since the last reading. They are only noted, as the page may never be read again. */
export class Dirt {
  readonly records: MutationRecord[] = [];
  readonly traits: [Element, Trait][] = [];
  readonly whole = new Set<Element>();
  readonly scrolled = new Set<Element>();

  get count(): number {
    return this.records.length + this.traits.length + this.whole.size + this.scrolled.size;
  }
}

/** Undefined while everything is dirty. */
let dirt: Dirt | undefined;

/** Where to note a change, unless all is dirty already. */
export function openDirt(): Dirt | undefined {
  if (dirt && dirt.count > MAX_CHANGES) soilEverything();
  return dirt;
}

export function soilEverything(): void {
  dirt = undefined;
}

/** Undefined stands for everything. Noting starts afresh. */
export function takeDirt(): Dirt | undefined {
  const taken = openDirt();
  dirt = new Dirt();
  return taken;
}

export const movesElements = ({ addedNodes, removedNodes }: MutationRecord): boolean =>
  [...addedNodes, ...removedNodes].some((node) => node instanceof Element);

const after = (element: Element): Element | null => unshadowed(element).nextElementSibling;
const words = (text: string | null): string[] => text?.split(/\s+/).filter(Boolean) ?? [];

/** What a selector would have to mention, to notice a change to an attribute. */
function mentions(element: Element, name: string, old: string | null): string[] {
  const [was, is] = [words(old), words(attributeOf(element, name))];
  const changed = [...was.filter((each) => !is.includes(each)), ...is.filter((each) => !was.includes(each))];
  const sign = { class: '.', id: '#' }[name];
  return [`[${name}`, ...(sign ? changed.map((each) => sign + CSS.escape(each)) : [])];
}

/** Follows changes as far as the document's selectors can carry them. */
export class Reach implements Staleness {
  readonly whole = new Set<Node>();
  readonly touched = new Set<Node>();
  private readonly sheets: Dependencies[];
  private readonly selectors = new Map<string, string>();
  private readonly reordered = new Set<Element>();
  /** By selector, the elements from which all later siblings have been followed. */
  private readonly followed = new Map<string, Set<Element>>();

  constructor(sheets: Dependencies[]) {
    this.sheets = sheets;
  }

  follow({ records, traits, whole, scrolled }: Dirt): void {
    for (const record of records) this.mutation(record);
    for (const [element, trait] of traits) this.trait(element, trait);
    for (const element of whole) this.all(element);
    for (const element of scrolled) this.touch(element);
  }

  all(node: Node): void {
    if (!node.isConnected) return;
    this.whole.add(node);
    this.touch(node);
  }

  /** The selectors of a shadow tree are not followed, so any change in or under one stands for all of its host. */
  private touch(node: Node | null): void {
    if (!node?.isConnected) return;
    for (let at: Node | undefined = node; at && !this.touched.has(at); ) {
      this.touched.add(at);
      const parent = composedParent(at);
      const host = hostOf(at) ?? (parent && shadowOf(parent) && parent);
      if (host) this.whole.add(host);
      at = parent;
    }
  }

  private depends(element: Element, reach: 'own' | 'siblings', trait: Trait): boolean {
    let selector = this.selectors.get(reach + trait);
    selector ??= this.sheets.flatMap((sheet) => [...(sheet[reach].get(trait) ?? [])]).join();
    this.selectors.set(reach + trait, selector);
    // `:is()` forgives a selector that this engine does not know.
    return selector !== '' && matches(element, `:is(${selector})`);
  }

  private trait(element: Element, trait: Trait): void {
    if (!element.isConnected) return;
    const host = hostOf(element);
    const isInShadow = host || shadowOf(element) || (element.parentElement && shadowOf(element.parentElement));
    if (isInShadow || trait === 'state' || this.depends(element, 'own', trait)) this.all(element);
    if (!host && this.depends(element, 'siblings', trait)) this.laterSiblings(element);
  }

  private laterSiblings(element: Element, selector = '*', reach = Infinity): void {
    const followed = this.followed.get(selector) ?? new Set();
    this.followed.set(selector, followed);
    for (let next = after(element), left = reach; next && left-- > 0 && !followed.has(next); next = after(next)) {
      if (reach === Infinity) followed.add(next);
      if (matches(next, selector)) this.all(next);
    }
  }

  /** Follows the rules that ask for some classes or attributes of an element in order to style its later siblings. */
  private chainsFrom(element: Element, parts: string[]): void {
    const chains = this.sheets.flatMap(({ chains }) =>
      chains.filter(({ asked }) => parts.some((part) => asked.includes(part))),
    );
    for (const reach of new Set(chains.map((chain) => chain.reach))) {
      const subjects = chains.flatMap((chain) => (chain.reach === reach ? chain.subject : []));
      this.laterSiblings(element, `:is(${subjects})`, reach);
    }
  }

  private mutation(record: MutationRecord): void {
    const { target, attributeName: name } = record;
    if (name !== null) {
      const element = target as Element;
      if (record.oldValue === attributeOf(element, name)) return;
      this.all(element);
      // Attributes of the platform's own are states too: "disabled" is asked for as ":disabled".
      if (!/^(class|style|id|data-.*|aria-.*)$/.test(name)) this.trait(element, 'state');
      this.chainsFrom(element, mentions(element, name, record.oldValue));
      return;
    }
    const parent = record.type === 'childList' ? target : target.parentNode;
    if (parent instanceof ShadowRoot) this.all(parent.host);
    if (!(parent instanceof Element)) return;
    if (shadowOf(parent)) this.all(parent);
    for (const node of [target, record.previousSibling, record.nextSibling]) this.touch(node);
    for (const node of record.addedNodes) this.all(node);
    this.trait(parent, 'empty');
    if (!movesElements(record) || this.reordered.has(parent)) return;
    this.reordered.add(parent);
    for (const child of childElements(parent)) {
      if (this.depends(child, 'own', 'position')) this.all(child);
    }
  }
}
