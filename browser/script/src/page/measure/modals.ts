// Tells a dialog that holds the page, whatever its markup says.

import { type Box, heightOf, widthOf } from '../model/box.ts';
import { contains, elementAt, elementOf, rectOf } from './dom.ts';

/** A fixed layer that dims the whole viewport. */
function isBackdrop(element: Element, style: CSSStyleDeclaration): boolean {
  const { left, top, right, bottom } = rectOf(element);
  const fills = right - left >= innerWidth * 0.95 && bottom - top >= innerHeight * 0.95;
  const dims = /^rgba\(.*, 0\.\d+\)$/.test(style.backgroundColor);
  return fills && dims && style.pointerEvents !== 'none' && !style.zIndex.startsWith('-');
}

/** Some pages put the backdrop beside the dialog instead of around it. */
function liesOnBackdrop(box: Box): boolean {
  const element = elementOf(box);
  const isEmptyBackdrop = (other: Element | null): boolean => {
    if (!other || other.firstElementChild || other.textContent?.trim()) return false;
    const style = getComputedStyle(other);
    const isShown = style.visibility === 'visible' && style.opacity !== '0';
    return style.position === 'fixed' && isShown && isBackdrop(other, style);
  };
  if (!isEmptyBackdrop(element.previousElementSibling) && !isEmptyBackdrop(element.nextElementSibling)) return false;
  const { left = 0, top = 0 } = box.rect ?? {};
  return contains(element, elementAt(left + widthOf(box) / 2, top + heightOf(box) / 2));
}

export function isModal(box: Box, style: CSSStyleDeclaration): boolean {
  const { tag, role, placed, attributes } = box;
  if (tag === 'dialog' && elementOf(box).matches(':modal')) return true;
  if (role === 'alertdialog' || (role === 'dialog' && attributes['aria-modal'] === 'true')) return true;
  if (placed !== 'fixed' && placed !== 'absolute') return false;
  return (placed === 'fixed' && isBackdrop(elementOf(box), style)) || liesOnBackdrop(box);
}
