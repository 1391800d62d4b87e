// Asks the page's style sheets what computed styles cannot tell: what a hover would show, and what they read.

import { matches, shadowOf } from './dom.ts';

interface Digest {
  rules: number;
  /** Every selector, as one text. */
  selectors: string;
  /** Selectors for what a hover shows or hides, with the hover left out. */
  hovered: string[];
}

const HOVER = /:not\(:hover\)|(?<!\\):hover(?![\w-])/g;

const digests = new WeakMap<CSSStyleSheet, Digest>();

function gather(rules: CSSRuleList, outer: string, into: Digest): void {
  for (const rule of rules) {
    const { selectorText: own, style, cssRules, styleSheet } = rule as Partial<CSSStyleRule & CSSImportRule>;
    const selector = own === undefined ? outer : outer ? own.replaceAll('&', `:is(${outer})`) : own;
    if (own) into.selectors += `${own},`;
    if (style && selector.includes(':hover') && (style.opacity || style.visibility || style.display)) {
      const always = selector.replace(HOVER, ':is(*)');
      if (always !== selector) into.hovered.push(always);
    }
    const inner = cssRules ?? styleSheet?.cssRules;
    if (inner?.length) gather(inner, selector, into);
  }
}

/** Undefined for a sheet from another origin, which keeps its rules to itself. */
function digestOf(sheet: CSSStyleSheet): Digest | undefined {
  try {
    let digest = digests.get(sheet);
    if (digest?.rules !== sheet.cssRules.length) {
      digest = { rules: sheet.cssRules.length, selectors: '', hovered: [] };
      gather(sheet.cssRules, '', digest);
      digests.set(sheet, digest);
    }
    return digest;
  } catch {
    return undefined;
  }
}

const digestsIn = (root: Document | ShadowRoot): (Digest | undefined)[] =>
  [...root.styleSheets, ...root.adoptedStyleSheets].map(digestOf);

const rootOf = (element: Element): Document | ShadowRoot => Node.prototype.getRootNode.call(element) as Document;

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
