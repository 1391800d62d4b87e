// No script can make :hover match. So each rule that shows or hides something on hover also gets an
// attribute to match, which is set on what the pointer is over, and taken off again when webskiff leaves.

const MARK = 'data-webskiff-hover';
const EITHER = `:is(:hover, [${MARK}])`;
const HOVER = /(?<!\\):hover(?![\w-])/g;
const REVEALING = ['display', 'visibility', 'opacity', 'pointer-events', 'max-height', 'height', 'left', 'transform'];

/** Each rule that has been widened, with its own selector. */
const widened = new Map<CSSStyleRule, string>();
/** By sheet: how many rules it had, and selectors for the elements whose hover reveals something. */
const surveyed = new WeakMap<CSSStyleSheet, { size: number; triggers: [CSSStyleRule, string][] }>();
let marked: Element[] = [];

function rulesOf(parent: CSSStyleSheet | CSSRule): CSSRule[] {
  try {
    const rules = Array.from(((parent as CSSImportRule).styleSheet ?? (parent as CSSStyleSheet)).cssRules ?? []);
    return rules.flatMap((rule) => [rule, ...rulesOf(rule)]);
  } catch {
    return []; // a sheet from another origin
  }
}

function triggersIn(sheet: CSSStyleSheet): [CSSStyleRule, string][] {
  let size: number;
  try {
    size = sheet.cssRules.length;
  } catch {
    return [];
  }
  if (surveyed.get(sheet)?.size !== size) {
    const triggers = (rulesOf(sheet) as CSSStyleRule[]).flatMap((rule) => {
      const selector = widened.get(rule) ?? rule.selectorText;
      if (!selector?.includes(':hover') || !REVEALING.some((name) => rule.style.getPropertyValue(name))) return [];
      // The compound before :hover, where it is a plain one. Any other may be anything.
      const compounds = [...selector.matchAll(/((?:\\.|[\w.#-])*):hover/g)];
      return compounds.map(([, compound]): [CSSStyleRule, string] => [rule, compound || '*']);
    });
    surveyed.set(sheet, { size, triggers });
  }
  return surveyed.get(sheet)?.triggers ?? [];
}

function reveals(element: Element): boolean {
  const sheets = Array.from((element.getRootNode() as Document).styleSheets ?? []);
  const rules = sheets.flatMap(triggersIn).filter(([, compound]) => Element.prototype.matches.call(element, compound));
  for (const [rule] of rules) {
    if (widened.has(rule)) continue;
    widened.set(rule, rule.selectorText);
    rule.selectorText = rule.selectorText.replace(HOVER, EITHER);
  }
  return rules.length > 0;
}

/** Takes the element under the pointer, with its ancestors. */
export function styleAsHovered(lineage: Element[]): void {
  const before = marked;
  marked = lineage.filter(reveals);
  for (const each of before) if (!marked.includes(each)) each.removeAttribute(MARK);
  for (const each of marked) if (!each.hasAttribute(MARK)) each.setAttribute(MARK, '');
}

export function restoreStyles(): void {
  styleAsHovered([]);
  for (const [rule, selector] of widened) rule.selectorText = selector;
  widened.clear();
}
