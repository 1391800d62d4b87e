// Writes a control around its content: the mark and the name before it, and the value or the address after it.

import { type Control, isBox, isPainted, isRegion } from '../model/box.ts';
import { contentText, pictureOf } from '../model/content.ts';
import { type State, stateOf, trueValue } from '../model/state.ts';
import { loosely, shorten } from '../model/text.ts';
import { EQUALS, type LineWriter, words } from './lines.ts';
import { markOf, optionList, shownName, wordsIn } from './marks.ts';
import type { Style } from './outline.ts';

const INLINE_OPTIONS = 12;
/** Enough for a list of countries. */
const MAX_OPTIONS = 300;
const MAX_ADDRESS = 2000;

/** What is said of a control that has been opened. */
interface Opened {
  state: State;
  address: string;
  isField: boolean;
  /** It stays in the flow of the words around it. */
  isInText: boolean;
  /** Its name or its value has said all that its content does. */
  mutes: boolean;
}

/** Encoded, a bracket in a path or a query cannot pass for a mark, and the address still works. */
const withoutBrackets = (address: string): string =>
  address.replace(/^(\w+:\/\/[^/]*)|[[\]]/g, (all, origin?: string) => origin ?? encodeURIComponent(all));

const shownAddress = (href: string | undefined): string =>
  href && !href.startsWith('javascript:') ? shorten(href, MAX_ADDRESS) : '';

/** A link with no states, whose one text is its name, needs only its number. Most controls of a long page are such. */
function isBareLink({ box, kind, name }: Control): boolean {
  const only = box.children.length === 1 && box.children[0];
  if (kind !== 'link' || !box.ordinary || box.disabled || !only || isBox(only)) return false;
  return only.text === name && box.chars > 0 && !only.muted;
}

export class ControlWriter {
  private readonly out: LineWriter;
  private readonly style: Style;
  private readonly numbered: boolean;
  /** Gives what a text adds to the key of its line. */
  private readonly compared: (text: string) => string;

  constructor(out: LineWriter, style: Style, compared: (text: string) => string) {
    this.out = out;
    this.style = style;
    this.numbered = style.format === 'outline';
    this.compared = compared;
  }

  /** Writes a link's number, if that is all that it needs besides its text, and says whether it did. */
  markBareLink(control: Control): boolean {
    if (!this.numbered || this.style.links || !isBareLink(control)) return false;
    const key = this.compared(shownAddress(control.box.address));
    this.out.before({ text: '', kind: 'mark', id: control.id, words: undefined }, key);
    return true;
  }

  open(control: Control, inRow: boolean): Opened {
    const { out, numbered } = this;
    const { box, kind, name } = control;
    const state = stateOf(control);
    const holdsContent = isRegion(control);
    const isField = kind === 'fill' || kind === 'select' || (control.role === 'combobox' && !holdsContent);
    const text = isField || box.onHover ? '' : pictureOf(box) || contentText(box, name.length + 40);
    // The name is written out unless the content says it already; content that it repeats is left out.
    const saysName =
      box.layout === 'row' ||
      (text !== '' && (text === name || loosely(text).includes(loosely(name.replace(/…$/, '')))));
    const hidesContent = isField || (!saysName && !holdsContent && loosely(name).includes(loosely(text)));
    const address = kind === 'link' ? shownAddress(state.href) : '';
    const isMarkdownLink = this.style.format === 'markdown' && address !== '';
    const isInText = kind === 'link' && saysName;

    if (!isInText) out.space();
    if (numbered) {
      const said = markOf(control, state);
      // A password or a long text may change with no change in how it shows.
      const value = isPainted(control) ? '' : `${state.value ?? ''}${trueValue(control.field) ?? ''}`;
      out.before(said, this.compared(wordsIn(said) + value + address));
      out.noteControl(isField, isField || kind === 'button' || kind === 'upload');
    } else if (isMarkdownLink) {
      out.before(words('['), '');
      out.flat++;
    }
    const isShownName = control.role === 'combobox' && control.hinted && !state.value && box.chars > 0;
    const isNamed =
      numbered || isShownName || (isMarkdownLink && text === '') || (box.tag === 'input' && kind === 'button');
    if (!saysName && isNamed) {
      out.write(words(shownName(control, state)), control.hinted && !isShownName ? '' : this.compared(name));
      if (!hidesContent) out.space();
    }
    if (isField) this.value(state, inRow);
    // On a line of its own, a region's number is not taken for that of its first item.
    if (holdsContent && numbered && out.flat === 0 && (!saysName || control.hinted || name === '')) {
      out.write(words(''));
      out.end();
    }
    return { state, address, isField, isInText, mutes: hidesContent && (numbered || isField) };
  }

  close({ state, address, isField, isInText }: Opened, inRow: boolean): void {
    const { out, style } = this;
    if (!isField) this.value(state, inRow);
    if (address && this.numbered && style.links) out.attach(words(` <${withoutBrackets(address)}>`));
    if (address && style.format === 'markdown') {
      out.attach(words(`](${address.replaceAll('(', '%28').replaceAll(')', '%29')})`));
      out.flat--;
    }
    if (!isInText) out.space();
  }

  private value({ value, options }: State, inRow: boolean): void {
    const { out } = this;
    if (!this.numbered) {
      if (value) out.text(` ${value}`, { verbatim: true }, true);
      return;
    }
    out.attach(value ? EQUALS : words(''));
    if (value) out.attach({ text: value, kind: 'value' });
    if (!options?.length) return;
    const key = this.compared(options.join('|'));
    // A long list gets a line of its own, so that a diff of the value does not repeat it. A table row stays whole.
    if (options.length > INLINE_OPTIONS && !inRow)
      out.line({ spans: optionList(options, MAX_OPTIONS), key, kind: 'options' });
    else
      for (const span of [words(' '), ...optionList(options, INLINE_OPTIONS)])
        out.attach(span, span.kind === 'own' ? key : '');
  }
}
