// Tells the hidden controls that a person gets to by pointing at their row.

import { Listens } from '../../link.ts';
import { listensFor } from '../channel.ts';
import { firstElementOf, matches, unshadowed } from './dom.ts';
import type { HoverRules } from './sheets.ts';

/** More than this is a menu, which is read once it is open. */
const ON_HOVER = { controls: 5, chars: 60 };
const PRESSABLE = 'button, [role=button], a[href]:not([href^="#"]), a[href="#"], [onclick]';

/** Whether a hidden element is a few buttons that show under the pointer. */
export function showsOnHover(element: Element, style: CSSStyleDeclaration, rules: HoverRules): boolean {
  const isPressable = matches(element, PRESSABLE) || listensFor(element) === Listens.click;
  const count = isPressable ? 1 : !firstElementOf(element) ? 0 : unshadowed(element).querySelectorAll(PRESSABLE).length;
  if (count === 0 || count > ON_HOVER.controls) return false;
  const chars = unshadowed(element).textContent?.replace(/\s+/g, '').length ?? 0;
  if (chars > (count > 1 && style.position === 'absolute' ? count : ON_HOVER.chars)) return false;
  const takesClicks = style.display !== 'none' && style.visibility === 'visible' && style.pointerEvents !== 'none';
  return rules.govern(element) ?? takesClicks;
}
