// What the two worlds of a frame agree on. They share the DOM and nothing else, so they talk
// through events on one detached element.

/** The host replaces this with a random name, so that a page cannot listen in. */
export const SECRET = '__WEBSKIFF_SECRET__';
/** Dispatched on an element by the page world, with its listeners as `detail`. */
export const LISTENERS_EVENT = `${SECRET}-listeners`;
/** Dispatched on a field by the page world, in place of its showPicker. */
export const PICKER_EVENT = `${SECRET}-picker`;
/** Dispatched on the document by the isolated world, if it starts second. */
export const HELLO_EVENT = `${SECRET}-hello`;

/** Dispatched on the document by the overrides script, with a function that takes the hooks' kit as `detail`. */
export const KIT_EVENT = `${SECRET}-kit`;
/** Parts a piece of news from what comes with it: an error's stack, or a response's body. */
export const APART = '\0';

/** What an element listens for. */
export const Listens = { click: 1, press: 2, drop: 4, hover: 8, wheel: 16, menu: 32, double: 64 } as const;

/** A framework's root listens for everything, which says nothing about the element itself. */
export const LISTENS_TO_ALL = 127;

/** Who is running: the action being watched, something older, or code that no hook saw start. */
export type Author = 'action' | 'ambient' | 'unknown';

/** The isolated world's questions. Each takes and returns a string. */
export type Question =
  | 'begin'
  | 'end'
  | 'work'
  | 'author'
  | 'listeners'
  | 'styles'
  | 'drawn'
  | 'saving'
  | 'writes'
  | 'checking'
  | 'attend'
  | 'signed'
  | 'evaluate';

/** The page world's news. None may have a question's name, or it would be heard as one. */
export type News = 'root' | 'console' | 'problem' | 'failure' | 'note' | 'traffic' | 'passkey' | 'copied' | 'evaluated';
