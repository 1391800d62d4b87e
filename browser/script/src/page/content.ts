// The commands that read the page as lines, actions or markup.

import type {
  ContentParams,
  FrameAction,
  HTMLParams,
  LegibleText,
  Line,
  Markup,
  PageContent,
  PageHeading,
  Span,
} from '../wire.gen.ts';
import { noteTold } from './act/news.ts';
import { describe, mustExist, Refusal } from './act/refusal.ts';
import { elementOf, rootOf, unshadowed } from './measure/dom.ts';
import { isPassword } from './measure/fields.ts';
import { tokensIn } from './measure/frames.ts';
import { whyBlank } from './measure/visibility.ts';
import type { Control, Reading } from './model/box.ts';
import { stateOf, trueValue } from './model/state.ts';
import { shorten, tidy } from './model/text.ts';
import { read, retiredIds, skim } from './reading.ts';
import { phrase } from './render/lines.ts';
import { render } from './render/outline.ts';
import { withPlaces } from './render/place.ts';

/** Writes selectors. It counts each element's like siblings once, however many of them are asked for. */
class Selectors {
  private readonly known = new Map<Element, string>();
  private readonly steps = new Map<Element, string>();

  of(element: Element): string {
    const selector = this.known.get(element) ?? this.write(element);
    this.known.set(element, selector);
    return selector;
  }

  private write(element: Element): string {
    const { id, localName, parentElement: parent } = unshadowed(element);
    if (id && rootOf(element).querySelectorAll(`#${CSS.escape(id)}`).length === 1) return `#${CSS.escape(id)}`;
    const tag = CSS.escape(localName);
    if (!parent) return tag;
    if (!this.steps.has(element)) {
      const twins = [...unshadowed(parent).querySelectorAll(`:scope > ${tag}`)];
      for (const [i, twin] of twins.entries())
        this.steps.set(twin, twins.length > 1 ? `${tag}:nth-of-type(${i + 1})` : tag);
    }
    return `${this.of(parent)} > ${this.steps.get(element) ?? tag}`;
  }
}

function actionOf(control: Control, selectors: Selectors | undefined): FrameAction {
  const { notes: _notes, ...state } = stateOf(control);
  const { id, kind, role, name, box } = control;
  const details = selectors && { tag: box.tag, selector: selectors.of(elementOf(box)) };
  return { id, action: { index: 0, kind, role: role === kind ? undefined : role, text: name, ...state, ...details } };
}

/** The controls and the child frames, in the outline's order. */
function actionsIn(reading: Reading, details: boolean): FrameAction[] {
  const selectors = details ? new Selectors() : undefined;
  const controls = new Map(reading.controls.map((control) => [control.id, control]));
  return render(reading, { format: 'outline', unfolded: true }).flatMap(({ frame, spans }): FrameAction[] => {
    const listed = spans.flatMap(({ id }) => controls.get(id ?? 0) ?? []);
    return frame === undefined ? listed.map((control) => actionOf(control, selectors)) : [{ frame }];
  });
}

/** The host also reads prose from a string, and the mark of a link with no states from its id. */
const short = (span: Span): Span => (!span.kind ? span.text : span.id && !span.words ? span.id : span) as Span;
const withoutKey = (line: Line): Line => ({ ...line, spans: line.spans.map(short), key: undefined });
const bare = ({ spans, kind, frame }: Line): Line => ({ spans: spans.map(short), kind, frame });

export function content(params: ContentParams): PageContent {
  const reading = params.skim ? skim() : read(params.viewport);
  const element = params.within === undefined ? undefined : mustExist(params.within);
  const scope = element ? reading.boxes.get(element) : reading.root;
  if (element && !scope) throw new Refusal('hidden', phrase`${describe(element)} is not shown at the moment.`);
  const lines = render(reading, params, scope);
  if (params.told) noteTold(reading);
  return {
    lines:
      params.placed && params.format === 'outline'
        ? withPlaces(lines, reading.viewport, scope).map(withoutKey)
        : lines.map(bare),
    actions: params.actions ? actionsIn(reading, params.details === true) : undefined,
    passwords: reading.passwords,
    cut: reading.cut,
    retired: params.told ? retiredIds() : undefined,
    blank: lines.length === 0 && !element && !params.viewport ? whyBlank() : undefined,
    heading: heading(),
  };
}

export function heading(): PageHeading {
  const { scrollWidth = 0, scrollHeight = 0 } = document.scrollingElement ?? {};
  return {
    title: shorten(tidy(document.title), 500),
    url: location.href,
    width: innerWidth,
    height: innerHeight,
    fullWidth: scrollWidth,
    fullHeight: scrollHeight,
    scrollX,
    scrollY,
  };
}

export function html({ within }: HTMLParams): Markup {
  const source = within === undefined ? document.documentElement : mustExist(within);
  const inputsOf = (top: Element): Element[] => [top, ...unshadowed(top).querySelectorAll('input')];
  // A copy in a document of its own loads nothing and runs no custom element's code.
  const copy = document.implementation.createHTMLDocument('').importNode(source, true);
  const copies = inputsOf(copy);
  const secrets = inputsOf(source).flatMap((input, i) => {
    if (!isPassword(input)) return [];
    copies[i]?.removeAttribute('value');
    return [input.value];
  });
  const doctype = within === undefined && document.doctype ? `<!DOCTYPE ${document.doctype.name}>` : '';
  // A control character would be a command to the terminal that prints it. As a reference it means the same.
  const markup = copy.outerHTML.replace(/(?![\t\n\r])\p{Cc}/gu, (char) => `&#${char.charCodeAt(0)};`);
  return { html: doctype + markup, passwords: secrets };
}

/** All that a picture of this frame could show, with the true values of fields that draw no dots. */
export function legible(): LegibleText {
  const reading = read();
  const values = reading.controls.flatMap(({ field }) =>
    field.field?.type === 'password' ? [] : (trueValue(field) ?? []),
  );
  const lines = render(reading, { format: 'text' }).map(({ spans }) => spans.map(({ text }) => text).join(''));
  return { text: [...lines, ...values, values.join('')].join('\n'), frames: tokensIn(reading.frames) };
}

export const frameOrigin = (): string => window.origin;
