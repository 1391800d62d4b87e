// Asks the page's style sheets what computed styles cannot tell: what a hover would show, and what they read.

import { matches, rootOf, shadowOf } from './dom.ts';
import { Dependencies } from './selectors.ts';

interface Digest {
  rules: number;
  /** Every selector, as one text. */
  selectors: string;
  /** Selectors for what a hover shows or hides, with the hover left out. */
  hovered: string[];
  /** The selectors that may come to match otherwise with no change to the element or its ancestors. */
  changing: string[];
  dependencies?: Dependencies;
  probes?: string[];
}

type AnyRule = Partial<CSSStyleRule & CSSImportRule & CSSScopeRule & CSSKeyframeRule>;

const HOVER = /:not\(:hover\)|(?<!\\):hover(?![\w-])/g;
/** Finds an escape or a string whole, as a `&` in those is only text. */
const AMPERSAND = /\\.|"(?:\\.|[^"\\])*"|&/g;

let digests = new WeakMap<CSSStyleSheet, Digest>();

export function forgetSheets(): void {
  digests = new WeakMap();
}

const nestedIn = (outer: string, selector: string): string =>
  outer ? selector.replace(AMPERSAND, (found) => (found === '&' ? `:is(${outer})` : found)) : selector;

/** Visits each rule with the whole selector that it stands under. A scope's rules have theirs alone. */
export function eachRule(
  rules: CSSRuleList,
  visit: (rule: AnyRule, selector: string, own?: string) => void,
  outer = '',
): void {
  for (let i = 0, count = rules.length; i < count; i++) {
    const rule = rules[i] as AnyRule;
    const own = rule.selectorText;
    const selector = own === undefined ? outer : nestedIn(outer, own);
    visit(rule, selector, own);
    const inner = rule.cssRules ?? rule.styleSheet?.cssRules;
    if (inner?.length) eachRule(inner, visit, rule.start ? '' : selector);
  }
}

function gather(rules: CSSRuleList, into: Digest): void {
  eachRule(rules, (rule, selector, own) => {
    if (own) into.selectors += `${own},`;
    for (const each of own ? [selector] : [rule.start, rule.end])
      if (each && /[:+~]/.test(each)) into.changing.push(each);
    // Asking for a rule's declarations makes an object of them.
    const style = selector.includes(':hover') && rule.style;
    if (!style || !(style.opacity || style.visibility || style.display)) return;
    const always = selector.replace(HOVER, ':is(*)');
    if (always !== selector) into.hovered.push(always);
  });
}

/** Undefined for a sheet from another origin, which keeps its rules to itself. */
function digestOf(sheet: CSSStyleSheet): Digest | undefined {
  try {
    let digest = digests.get(sheet);
    if (digest?.rules !== sheet.cssRules.length) {
      digest = { rules: sheet.cssRules.length, selectors: '', hovered: [], changing: [] };
      gather(sheet.cssRules, digest);
      digests.set(sheet, digest);
    }
    return digest;
  } catch {
    return undefined;
  }
}

export const sheetsIn = (root: Document | ShadowRoot): CSSStyleSheet[] => [
  ...root.styleSheets,
  ...root.adoptedStyleSheets,
];

const digestsIn = (root: Document | ShadowRoot): (Digest | undefined)[] => sheetsIn(root).map(digestOf);

/** What the document's sheets depend on, or undefined if that cannot be known. */
export function dependencies(): Dependencies[] | undefined {
  const all = digestsIn(document);
  if (!all.every((digest) => digest !== undefined)) return undefined;
  for (const digest of all) digest.dependencies ??= new Dependencies(digest.changing);
  const found = all.flatMap((digest) => digest.dependencies ?? []);
  return found.some(({ isOpaque }) => isOpaque) ? undefined : found;
}

/** The document's selectors that end in `:has()`. */
export function probes(): string[] {
  return digestsIn(document).flatMap((digest) => {
    if (digest)
      digest.probes ??= [...new Dependencies(digest.changing.filter((each) => each.includes(':has('))).probes];
    return digest?.probes ?? [];
  });
}

/** Whether some rule may depend on a class or an attribute of this element. */
export function isStyledBy(element: Element, selector: string): boolean {
  const roots = [rootOf(element), shadowOf(element) ?? []].flat();
  return roots.flatMap(digestsIn).some((digest) => !digest || digest.selectors.includes(selector));
}

/** The hover rules of the moment, for one reading. */
export class HoverRules {
  private readonly byRoot = new Map<Node, { selector: string; isPartial: boolean }>();

  /** Undefined where a sheet that cannot be read might. */
  govern(element: Element): boolean | undefined {
    const root = rootOf(element);
    let known = this.byRoot.get(root);
    if (!known) {
      const all = digestsIn(root);
      known = { selector: `:is(${all.flatMap((each) => each?.hovered ?? [])})`, isPartial: all.includes(undefined) };
      this.byRoot.set(root, known);
    }
    return matches(element, known.selector) || (known.isPartial ? undefined : false);
  }
}
