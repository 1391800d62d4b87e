// What the parts of the extension say to each other. browser/webext has the same shapes in Go.

import { SECRET } from '../src/link.ts';
import type { SentFile } from '../src/transfer.ts';

/** The page's world asks with the first of these events, and the frame's script answers at once with the second. */
export const QUESTION_EVENT = `${SECRET}-question`;
export const ANSWER_EVENT = `${SECRET}-answer`;
/** Says whether webskiff works in this tab: its `detail` is empty if not. */
export const DRIVEN_EVENT = `${SECRET}-driven`;

export type Question =
  | { kind: 'dialog'; type: string; text: string; preset: string }
  | { kind: 'opening' }
  | { kind: 'blocked'; url: string; wantsHandle: boolean }
  | { kind: 'choose' | 'capture' | 'release' };

export interface Modifiers {
  altKey: boolean;
  ctrlKey: boolean;
  metaKey: boolean;
  shiftKey: boolean;
}

export interface Point {
  x: number;
  y: number;
}

export interface MouseInput extends Point {
  action: 'move' | 'down' | 'up';
  button?: 'left' | 'middle' | 'right';
  clicks?: number;
  modifiers: Modifiers;
}

export interface WheelInput extends Point {
  deltaX: number;
  deltaY: number;
  /** A frame inside has had the event, and could not scroll. */
  isLeftOver?: boolean;
}

export interface KeyInput {
  down: boolean;
  key: string;
  code: string;
  keyCode: number;
  modifiers: Modifiers;
}

/** Input that is not this frame's: it goes on to the child that has the token, or else back to the parent. */
export interface Onward extends Partial<Point> {
  token?: string;
}

export interface Answer {
  prompt: number;
  accept?: boolean;
  text?: string;
  contents?: SentFile[];
}

export interface Extent extends Point {
  width: number;
  height: number;
  /** Without scroll bars. */
  clientWidth: number;
  clientHeight: number;
  fullWidth: number;
  fullHeight: number;
}

/** A command for a frame. With `document`, no other document obeys it. */
export interface Order {
  command: string;
  params?: unknown;
  document?: string;
}

/** The codes of failures that the engine tells apart. */
export const Failed = { other: 1, gone: 2, unsupported: 3, script: 4 } as const;

export class Failure extends Error {
  code: number;
  constructor(code: number, message: string) {
    super(message);
    this.code = code;
  }
}

export const unsupported = (what: string): Failure => new Failure(Failed.unsupported, what);

export interface Reply {
  result?: unknown;
  error?: { code: number; message: string };
}

export async function replyOf(run: () => unknown, otherwise: number): Promise<Reply> {
  try {
    return { result: (await run()) ?? null };
  } catch (error) {
    const isKnown = error instanceof Failure;
    return { error: { code: isKnown ? error.code : otherwise, message: isKnown ? error.message : `${error}` } };
  }
}

/** What a frame or the browser says of a tab. */
export interface News {
  kind: string;
  document?: string;
  url?: string;
  text?: string;
  status?: number;
  prompt?: number;
  type?: string;
  default?: string;
  multiple?: boolean;
  opened?: number;
}
