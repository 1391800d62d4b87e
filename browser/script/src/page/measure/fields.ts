// Reads what fields hold, and the labels that name them.

import { type Field, type Markup, newBox } from '../model/box.ts';
import { tidy } from '../model/text.ts';
import { attributeOf, attributesOf, composedChildren, matches, rootOf, tagOf } from './dom.ts';

const MAX_LABELS = 10;
const NOT_LABEL_TEXT = /^(script|style|select|textarea|input|template)$/;
const LABELABLE = new Set(['input', 'select', 'textarea', 'button']);

/** Fields that hold a password, or did until a "show" button changed their type. */
const passwordFields = new WeakSet<Element>();

export function markPassword(field: Element): void {
  passwordFields.add(field);
}

export function isPassword(field: Element): field is HTMLInputElement {
  if (!(field instanceof HTMLInputElement)) return false;
  if (field.type === 'password' || /password/.test(field.getAttribute('autocomplete') ?? '')) passwordFields.add(field);
  return passwordFields.has(field);
}

export function isEditor(element: Element): element is HTMLElement {
  if (element === document.body && document.designMode === 'on') return true;
  return (
    (element as HTMLElement).isContentEditable === true &&
    matches(element, '[contenteditable]') &&
    !element.parentElement?.isContentEditable
  );
}

export const optionLabel = (option: HTMLOptionElement): string => tidy(option.label || option.text);

/** A paragraph is one line, as Enter makes it. Engines differ on the blank lines that innerText puts between two. */
function editorText(part: HTMLElement): string {
  const children = [...part.childNodes].filter((node) => node instanceof Element || node.textContent?.trim());
  const isBlock = (node: Node): node is HTMLElement =>
    node instanceof HTMLElement && /^(block|list-item)$/.test(getComputedStyle(node).display);
  return children.length > 0 && children.every(isBlock)
    ? children.map(editorText).join('\n')
    : part.innerText.replace(/\n$/, '');
}

/** The true value of a field, or undefined for anything else. */
export function rawValue(field: Element): string | undefined {
  if (field instanceof HTMLSelectElement) return [...field.selectedOptions].map(optionLabel).join(', ');
  if (field instanceof HTMLTextAreaElement) return field.value;
  if (field instanceof HTMLInputElement) {
    if (field.type === 'file') return [...(field.files ?? [])].map((file) => file.name).join(', ');
    return /^(button|submit|reset|image|checkbox|radio)$/.test(field.type) ? undefined : field.value;
  }
  return isEditor(field) ? editorText(field).replaceAll('\u00a0', ' ').replace(/\n+$/, '') : undefined;
}

export function submitButtonOf(form: HTMLFormElement): HTMLButtonElement | undefined {
  const fields = Reflect.get(HTMLFormElement.prototype, 'elements', form) as HTMLFormControlsCollection;
  return ([...fields] as HTMLButtonElement[]).find((field) => field.type === 'submit');
}

function optionsOf(field: Element): string[] | undefined {
  if (field instanceof HTMLSelectElement) return [...field.options].filter((option) => !option.hidden).map(optionLabel);
  const suggestions = [...((field as HTMLInputElement).list?.options ?? [])].filter((option) => !option.disabled);
  return suggestions.length > 0 ? suggestions.map((option) => tidy(option.value)) : undefined;
}

function fieldOf(element: Element, { tag, attributes }: Markup): Field | undefined {
  if (tag === 'video' || tag === 'audio') return { type: 'media', playing: !(element as HTMLMediaElement).paused };
  const isNative = tag !== 'button' && LABELABLE.has(tag) && element instanceof HTMLElement;
  if (!isNative)
    return (tag === 'body' || 'contenteditable' in attributes) && isEditor(element)
      ? { type: 'editor', value: rawValue(element) }
      : undefined;
  const { type, checked, indeterminate, validity, value } = element as HTMLInputElement;
  return {
    type: tag === 'input' ? type : tag,
    value: rawValue(element),
    password: isPassword(element) || undefined,
    checked: type === 'checkbox' || type === 'radio' ? checked : undefined,
    mixed: indeterminate || undefined,
    // An empty required field is not a mistake yet.
    invalid: (!validity.valid && (value !== '' || validity.badInput) && !validity.valueMissing) || undefined,
    options: optionsOf(element),
  };
}

/** The text of an element that labels another. A hidden label still names. */
function labelText(element: Element, depth = 0): string {
  const own = attributeOf(element, 'aria-label') ?? attributeOf(element, 'alt');
  if (own || depth > 20) return own ?? '';
  let text = '';
  for (const node of composedChildren(element)) {
    if (node instanceof Text) text += node.data;
    if (!(node instanceof Element) || NOT_LABEL_TEXT.test(tagOf(node))) continue;
    const { display } = getComputedStyle(node);
    if (display === 'none' || attributeOf(node, 'aria-hidden') === 'true') continue;
    text +=
      display === 'inline' || display === 'contents' ? labelText(node, depth + 1) : ` ${labelText(node, depth + 1)} `;
  }
  return text;
}

export const labelsOf = (field: Element): HTMLLabelElement[] => [...((field as HTMLInputElement).labels ?? [])];

/** Reads the fields of one reading. The engine's `labels` searches the whole tree for each, so this indexes them once. */
export class Fields {
  private readonly indexes = new Map<Node, Map<Element | null, HTMLLabelElement[]>>();

  /** Adds to an element's markup what only the engine knows. */
  complete<T extends Markup>(markup: T, element: Element): T {
    const isLabelable = LABELABLE.has(markup.tag);
    const field = fieldOf(element, markup);
    if (field) markup.field = field;
    if (isLabelable || markup.tag.includes('-')) markup.disabled ||= matches(element, ':disabled');
    const ids = markup.attributes['aria-labelledby']?.split(/\s+/);
    if (!isLabelable && !ids) return markup;
    const root = rootOf(element);
    const entry = (source: Element, referenced: boolean) => ({ source, text: labelText(source), referenced });
    markup.labels = [
      ...(ids ?? []).flatMap((id) => root.getElementById(id) ?? []).map((label) => entry(label, true)),
      ...(this.indexIn(root).get(element) ?? []).map((label) => entry(label, false)),
    ];
    return markup;
  }

  /** An element as it is now, whether or not it is rendered. */
  markupOf(element: Element): Markup {
    return this.complete(newBox(element, tagOf(element), attributesOf(element)), element);
  }

  private indexIn(root: Document | ShadowRoot): Map<Element | null, HTMLLabelElement[]> {
    let index = this.indexes.get(root);
    if (!index) {
      index = new Map();
      for (const label of root.querySelectorAll('label'))
        index.set(label.control, [...(index.get(label.control) ?? []), label].slice(0, MAX_LABELS));
      this.indexes.set(root, index);
    }
    return index;
  }
}

/** One element as it is now, apart from any reading. */
export function markupNow(element: Element): Markup {
  const markup: Markup = newBox(element, tagOf(element), attributesOf(element));
  markup.field = fieldOf(element, markup);
  return markup;
}
