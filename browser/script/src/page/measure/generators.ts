// Chooses the elements that are asked for generated text, as asking is slow.

import type { Box } from '../model/box.ts';
import { firstChildOf, firstElementOf, matches } from './dom.ts';
import { mayTell } from './generated.ts';
import { eachRule, sheetsIn } from './sheets.ts';

/** Going over this many rules takes as long as asking one element. */
const RULES_PER_ASK = 4;
const PSEUDO = /::(before|after)/g;
/** Trying more selectors than this on an element takes as long as asking it. */
const MAX_SELECTORS = 100;
/** A selector that leans on the root of an `@scope`, or on its sheet's namespaces, means something else by itself. */
const DEPENDENT = /:scope|&|(^|[(,] ?)[>+~]|\|(?!=)/;

/** How many rules the sheets last had, with the nested ones. */
let ruleCount = 0;

/** Generated text is nearly always on an element that a selector can single out. */
function isSingledOut({ attributes, layout }: Box, element: Element): boolean {
  const first = firstChildOf(element);
  if (!first) return true;
  let isMarked = layout === 'cell';
  for (const name in attributes) isMarked ||= name === 'class' || name.startsWith('data-');
  return isMarked && (!firstElementOf(element) || (first instanceof Text && first.data.trim() !== ''));
}

/** The selectors of the document's rules that may add words to an element. */
function generatingSelectors(): string[] {
  const found: string[] = [];
  ruleCount = 0;
  for (const sheet of sheetsIn(document)) {
    eachRule(sheet.cssRules, (rule, selector) => {
      ruleCount++;
      // Any element may play a keyframe.
      const isKeyframe = rule.keyText !== undefined;
      if (!(isKeyframe || selector.search(PSEUDO) >= 0) || !mayTell(rule.style?.content ?? '')) return;
      found.push(isKeyframe || DEPENDENT.test(selector) ? '*' : selector.replace(PSEUDO, ':is(*)'));
    });
  }
  return found;
}

/** For one reading. Once asking has cost as much as going over the style sheets would, they narrow it down. */
export class Generators {
  private asked = 0;
  /** About how many rules the sheets have. */
  private rules: number | undefined;
  /** For all that may generate text. It is '' if nothing does, and undefined until the sheets have been gone over. */
  private selector: string | undefined;

  constructor(isThorough = false) {
    if (isThorough) this.selector = '*';
  }

  /** `inShadow` says that a shadow tree's sheets may style the element too. */
  mayGenerate(box: Box, element: Element, inShadow: boolean): boolean {
    if (this.selector === '' && !inShadow) return false;
    if (!isSingledOut(box, element) || element instanceof SVGElement) return false;
    if (inShadow) return true;
    this.selector ??= this.narrowed();
    const { selector = '*' } = this;
    return selector === '*' || (selector !== '' && matches(element, selector));
  }

  private narrowed(): string | undefined {
    try {
      this.rules ??= Math.max(ruleCount, ...sheetsIn(document).map(({ cssRules }) => cssRules.length));
      if (++this.asked * RULES_PER_ASK <= this.rules) return undefined;
      const found = generatingSelectors();
      if (found.length > MAX_SELECTORS || found.includes('*')) return '*';
      return found.length > 0 ? `:is(${found})` : '';
    } catch {
      // A sheet from another origin keeps its rules to itself.
      return '*';
    }
  }
}
