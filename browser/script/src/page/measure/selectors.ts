// Works out from a selector which changes to which elements can alter what it matches.

/** What may change about an element with no change to its attributes. */
export type Trait = 'hover' | 'active' | 'focus' | 'focus-within' | 'valid' | 'empty' | 'state' | 'position';

/** Parts of a selector that `+` or `~` join. */
export interface Chain {
  /** All that is asked of the earlier siblings, as one text. */
  asked: string;
  /** The later sibling that it restyles, with its content. */
  subject: string;
  /** How many siblings further on that may be. */
  reach: number;
}

/** Each list holds selectors with all that can change left out, so they match more elements, and never fewer. */
export class Dependencies {
  /** The elements whose trait may restyle them or their content. */
  readonly own = new Map<Trait, Set<string>>();
  /** Those whose trait may also restyle their later siblings. */
  readonly siblings = new Map<Trait, Set<string>>();
  readonly chains: Chain[] = [];
  /** Selectors that end in `:has()`, which any change may turn. */
  readonly probes = new Set<string>();
  /** Some selector cannot be followed. */
  isOpaque = false;

  constructor(selectors: string[]) {
    for (const selector of selectors) this.list(selector.match(TOKEN)?.reverse() ?? []);
  }

  /**
   * Reads up to a closing parenthesis. Inside one, each selector's last part is about the element `outer`.
   * Returns what it has read, and that with all that can change left out.
   */
  private list(tokens: string[], outer?: Compound): { text: string; loose: string[] } {
    const loose: string[] = [];
    let [text, ancestors, part] = ['', '', newCompound()];
    let [asked, reach] = ['', 0];
    const endChain = (): void => {
      if (reach > 0) this.chains.push({ asked, subject: ancestors + (part.fixed || '*'), reach });
      [asked, reach] = ['', 0];
    };
    for (;;) {
      const token = tokens.pop() ?? ')';
      const sign = token.trim();
      text += token;
      if (sign === ')' || sign === ',') {
        endChain();
        if (outer) merge(part, outer);
        else this.note(part, ancestors, false);
        loose.push(ancestors + (part.fixed || '*'));
        if (sign === ')') return { text, loose };
        [ancestors, part] = ['', newCompound()];
      } else if (/^[>+~]?$/.test(sign)) {
        const isSibling = sign === '+' || sign === '~';
        if (part.text === '') continue;
        this.note(part, ancestors, isSibling);
        if (isSibling)
          [asked, reach] = [`${asked}${part.text},`, sign === '+' && !/[+~]/.test(part.text) ? reach + 1 : Infinity];
        else {
          endChain();
          ancestors += `${part.fixed || '*'} ${sign} `;
        }
        part = newCompound();
        if (isSibling) part.traits.add('position');
      } else {
        const argument = token.startsWith(':') ? this.pseudo(token, tokens, part) : '';
        // `matches` knows no namespaces.
        if (!/^[:&]|\|(?!=)/.test(token)) part.fixed += token;
        part.text += token + argument;
        text += argument;
      }
    }
  }

  /** Returns the argument that it has read. */
  private pseudo(token: string, tokens: string[], part: Compound): string {
    const name = token.replace(/^:|\($/g, '').toLowerCase();
    const isCall = token.endsWith('(');
    if (isCall && /^(is|where|not|matches|-webkit-any)$/.test(name)) {
      const { text, loose } = this.list(tokens, part);
      if (name !== 'not' && !loose.includes('*')) part.fixed += `:is(${loose})`;
      return text;
    }
    part.isUnread ||= UNREAD.test(name);
    const argument = isCall ? skipArgument(tokens) : '';
    if (name === 'has') part.conditions.push(token + argument);
    else if (!STATIC.test(name)) part.traits.add(TRAITS.find(([, names]) => names.test(name))?.[0] ?? 'state');
    this.isOpaque ||= name.startsWith('nth-') && / of\b/.test(argument);
    return argument;
  }

  private note({ fixed, traits, conditions, isUnread }: Compound, ancestors: string, isBeforeSibling: boolean): void {
    if (isUnread) return;
    const loose = ancestors + (fixed || '*');
    for (const condition of conditions) this.probes.add(loose + condition);
    if (conditions.length > 0) traits.add('state');
    for (const lists of isBeforeSibling ? [this.own, this.siblings] : [this.own])
      for (const trait of traits) lists.set(trait, (lists.get(trait) ?? new Set<string>()).add(loose));
  }
}

/** What a selector asks of one element. */
interface Compound {
  text: string;
  /** Its type, classes, id and attributes. */
  fixed: string;
  traits: Set<Trait>;
  conditions: string[];
  /** It is a pseudo-element that no reading asks about. */
  isUnread?: boolean;
}

const newCompound = (): Compound => ({ text: '', fixed: '', traits: new Set(), conditions: [] });

function merge({ traits, conditions }: Compound, into: Compound): void {
  for (const trait of traits) into.traits.add(trait);
  into.conditions.push(...conditions);
}

function skipArgument(tokens: string[]): string {
  let text = '';
  for (let depth = 1; depth > 0 && tokens.length > 0; ) {
    const token = tokens.pop() as string;
    depth += token.trim() === ')' ? -1 : Number(/^:.*\($|^\($/.test(token));
    text += token;
  }
  return text;
}

const TOKEN =
  /\[(?:\\.|"(?:\\.|[^"\\])*"|[^\]"\\])*\]|::?[\w-]+\(?|\s*[>+~,]\s*|\s*\)|\(|\s+|(?:\\[\da-f]{1,6} ?|\\.|[^\s>+~,():[\\&])+|./gis;
/** Pseudo-elements, and pseudo-classes that follow from attributes. */
const STATIC = /^(:.*|before|after|first-(line|letter)|root|scope|host.*|link|any-link|visited|lang)$/;
const UNREAD = /^:(-webkit-|-moz-|file-selector-button$|placeholder$|selection$|backdrop$)/;
const TRAITS: [Trait, RegExp][] = [
  ['hover', /^hover$/],
  ['active', /^active$/],
  ['focus', /^focus(-visible)?$/],
  ['focus-within', /^focus-within$/],
  ['valid', /valid$/],
  ['empty', /^empty$/],
  ['position', /^(nth|first|last|only)-/],
];
