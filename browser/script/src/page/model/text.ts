/** Control characters but white space, and characters that hide or reorder text. Joiners and selectors shape it. */
const UNSAFE = /(?![\t-\r\p{Join_Control}\p{Variation_Selector}\p{Emoji_Component}])[\p{Cc}\p{DI}]/gu;
// A class that joins two large properties takes WebKit a millisecond to build. Alternatives take next to nothing.
const WORDY = /\p{L}|\p{N}/u;
const OUTER_MARKS = /^(?:(?!\p{L})\P{N})+|(?:(?!\p{L}|[+#])\P{N})+$/gu;
const HALF_PAIR = /\p{Cs}/gu;

// Most text needs no change, and one test is far cheaper than a replacement.
const UNUSUAL = /[^\n -~]/;
const ODD_SPACE = /[^\S ]| {2}/;
const BARE_NAME = /^(?:[a-z\d]+(?: [a-z\d]+){0,9})?$/i;

export function withoutControls(text: string): string {
  return UNUSUAL.test(text) ? text.replace(UNSAFE, '').replace(HALF_PAIR, '\ufffd') : text;
}

export const singleSpaced = (text: string): string => (ODD_SPACE.test(text) ? text.replace(/\s+/g, ' ') : text);

/** One line of plain text. */
export function tidy(text: string | null | undefined): string {
  return text ? singleSpaced(withoutControls(text)).trim() : '';
}

export function shorten(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most).replace(/[\ud800-\udbff]$/, '')}…` : text;
}

/** What a person would take as the same name: case, and marks around it such as "*" or ":", aside. */
export function loosely(text: string): string {
  if (BARE_NAME.test(text)) return text.toLowerCase();
  const lower = tidy(text).toLowerCase().normalize();
  return lower.replace(OUTER_MARKS, '') || lower;
}

export const hasWords = (text: string): boolean => WORDY.test(text);

/** "Loading…", "Saving your work..." or "Please wait…". Other languages are told by their requests and spinners alone. */
export const isWorkInProgress = (text: string): boolean =>
  /^((?!\w*thing)\p{L}{2,}ing|please wait)( \S+){0,3}? ?(…|\.\.\.)$/iu.test(text);
