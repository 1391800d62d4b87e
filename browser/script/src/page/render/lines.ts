// Builds lines out of spans. The host turns them into text, so page text never mixes with marks here.

import type { Line, Span } from '../../wire.gen.ts';
import type { Box, Run } from '../model/box.ts';
import { singleSpaced, withoutControls } from '../model/text.ts';
import type { Passage } from './passage.ts';

/** The page's own words. */
export const words = (text: string): Span => ({ text });
/** Our words, which the host neither masks nor escapes. */
export const own = (text: string): Span => ({ text, kind: 'own' });
/** One of the outline's marks, other than a control's. */
export const mark = (text: string): Span => ({ text, kind: 'mark' });

/** Sets the cells of a row apart. */
export const BAR: Span = { text: '|', kind: 'bar' };
const SPACE: Span = { text: ' ' };
export const BULLET: Span = { text: '- ', kind: 'bullet' };
export const EQUALS: Span = { text: ' = ', kind: 'equals' };

/** Joins our words, the page's texts and labels: phrase`${label} is covered`. */
export function phrase(parts: TemplateStringsArray, ...between: (Span[] | string | number)[]): Span[] {
  return parts.flatMap((part, i) => {
    const next = between[i] ?? [];
    return [...(part ? [own(part)] : []), ...(Array.isArray(next) ? next : [words(`${next}`)])];
  });
}

const NOTHING: Pick<Line, 'fillable' | 'operable' | 'week'> = {};
const isSaid = ({ text, id }: Span): boolean => text !== '' || !!id;

export class LineWriter {
  readonly lines: Passage = [];
  /** Goes before the next line that gets any text: a heading's hashes, an item's dash. */
  prefix: Span[] = [];
  /** What the present line is. */
  kind: Line['kind'];
  /** While above 0, a line break is only a space. */
  flat = 0;
  /** The box that is being written. A line lies where it starts. */
  at: Box | undefined;
  private start: Box | undefined;
  private holds = NOTHING;
  private spans: Span[] = [];
  private last: Span | undefined;
  private key = '';
  /** The key holds more than bars. */
  private isCompared = false;
  /** Marks that wait for the next text, so that they stay on its line. */
  private lead: Span[] = [];
  private leadKey = '';
  private gap = false;

  /** Nothing is waiting for the next text. */
  get isAtStart(): boolean {
    return this.spans.length + this.lead.length + this.prefix.length === 0 && !this.kind;
  }

  space(): void {
    this.gap = true;
  }

  before(span: Span, key: string): void {
    if (span.id && this.lead.at(-1)?.id) this.lead.push(words(' '));
    this.lead.push(span);
    this.leadKey += key;
  }

  noteControl(fillable: boolean, operable: boolean): void {
    if (fillable) this.holds = { ...this.holds, fillable };
    if (operable) this.holds = { ...this.holds, operable };
  }

  noteWeek(): void {
    this.holds = { ...this.holds, week: true };
  }

  write(span: Span, key = span.text): void {
    const { lead, last } = this;
    if (span.text === '' && !span.id && lead.length === 0) return;
    const joint = !last ? this.begin() : this.gap ? ' ' : '';
    const next = lead[0] ?? span;
    // A bar has the spaces around it, and code those inside it.
    const gap = last ? joint : '';
    if (last?.kind === 'bar' || (last?.kind === 'code' && next.kind === 'code')) last.text += gap;
    else if (gap && next.kind !== 'bar') this.push(SPACE);
    for (let each = lead.shift(); each; each = lead.shift()) this.push(each);
    this.push(next.kind === 'bar' && last?.kind !== 'bar' ? { ...span, text: gap + span.text } : span);
    if (this.leadKey || key) this.key += joint + this.leadKey + key;
    this.isCompared ||= this.leadKey !== '' || (key !== '' && span !== BAR);
    this.leadKey = '';
    this.gap = false;
  }

  /** Adds to the end of what was last written, with no gap. */
  attach(span: Span, key = ''): void {
    const { gap } = this;
    this.gap = false;
    this.write(span, key);
    this.gap = gap;
  }

  /** Adds the page's text, which may hold line breaks. Code keeps its spaces where the page shows them. */
  text(raw: string, { verbatim, code }: Pick<Run, 'verbatim' | 'code'>, compared: boolean): void {
    const safe = withoutControls(raw);
    const kind = code ? 'code' : undefined;
    if (!verbatim && !code) this.flowing(safe, kind, compared);
    else {
      const parts = verbatim && this.flat === 0 ? safe.split(/\r\n|[\n\r\v\f\u2028\u2029]/) : [safe];
      for (const [i, part] of parts.entries()) {
        if (i > 0) this.end(true);
        const isExact = code && (this.kind === 'code' || (verbatim && !/[\n-\r\u2028\u2029]/.test(part)));
        const text = part.replace(/[\n-\r\u00a0\u2028\u2029]/g, ' ');
        if (!isExact) this.flowing(text, kind, compared);
        else if (text) this.write({ text, kind }, compared ? text : '');
      }
    }
  }

  /** Adds text in which any run of white space is one gap. */
  private flowing(text: string, kind: Span['kind'], compared: boolean): void {
    const core = singleSpaced(text.trim());
    if (text[0] !== core[0]) this.gap = true;
    if (core === '') return;
    this.write({ text: core, kind }, compared ? core : '');
    this.gap = text[text.length - 1] !== core[core.length - 1];
  }

  /** With `isBreak`, an empty line of code is kept. */
  end(isBreak = false): void {
    if (this.flat > 0) {
      this.gap = true;
      return;
    }
    this.gap = false;
    if (this.isAtStart) return;
    const { spans, kind, last } = this;
    const key = this.isCompared ? this.key : '';
    if (last && (!last.kind || last.kind === 'code')) last.text = last.text.trimEnd();
    const { fillable, operable, week } = this.holds;
    if (spans.some(isSaid) || (kind === 'code' && (isBreak || last)))
      this.lines.push({ spans, key, kind, at: this.start, fillable, operable, week });
    if (this.lead.length === 0) this.holds = NOTHING;
    this.spans = [];
    this.last = undefined;
    this.key = '';
    this.isCompared = false;
  }

  /** Adds a line of our own, even inside a flattened row. */
  line(line: Line): void {
    const { flat } = this;
    this.flat = 0;
    this.write(words(''));
    this.end();
    this.lines.push({ ...line, at: this.at });
    this.flat = flat;
  }

  /** Starts a line with its prefix, and returns that. */
  private begin(): string {
    let text = '';
    for (const span of this.prefix) {
      this.push(span);
      text += span.text;
    }
    this.prefix = [];
    this.start = this.at;
    return text;
  }

  private push(span: Span): void {
    const { last } = this;
    const { text, kind } = span;
    if (last && last.kind === kind && (!kind || kind === 'code' || kind === 'own')) last.text += text;
    else if (text !== '' || kind === 'mark') {
      this.last = kind === 'mark' ? span : { text, kind };
      this.spans.push(this.last);
    }
  }
}
