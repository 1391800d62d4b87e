import { APART } from '../link.ts';
import { currentCause, isWatched } from './cause.ts';
import { tell } from './channel.ts';
import { hookMethod, listen } from './natives.ts';

const stringify = JSON.stringify;

function show(value: unknown): string {
  try {
    const isData = typeof value === 'object' && !(value instanceof Error || value instanceof Node);
    return isData ? stringify(value) : String(value);
  } catch {
    return '(an object that cannot be shown)';
  }
}

function stackOf(value: unknown): string {
  try {
    return value instanceof Error && /:\d+:\d+/.test(`${value.stack}`) ? `${value.stack}` : '';
  } catch {
    return '';
  }
}

function reportUncaught(text: string, stack: string): void {
  tell('console', `${text}${APART}error${APART}${stack}`);
  if (isWatched(currentCause())) tell('problem', text + APART + stack);
}

function onError(event: Event): void {
  if (!(event instanceof ErrorEvent)) return;
  const { message, error, filename, lineno, colno } = event;
  // A syntax error, and a thrown value that is no Error, have only the event's place.
  const stack = stackOf(error) || `@${filename}:${lineno}:${colno}`;
  reportUncaught(`Uncaught ${message.replace(/^Uncaught /, '')}`, stack);
}

function onRejection(event: Event): void {
  const { reason } = event as PromiseRejectionEvent;
  reportUncaught(`Unhandled rejection: ${show(reason)}`, stackOf(reason));
}

export function hookConsole(): void {
  for (const level of ['debug', 'log', 'info', 'warn', 'error']) {
    hookMethod(console, level, (call, _self, args) => {
      let text = '';
      let stack = '';
      for (let i = 0; i < args.length; i++) {
        text += (i > 0 ? ' ' : '') + show(args[i]);
        stack ||= stackOf(args[i]);
      }
      tell('console', text + APART + level + APART + (stack || (level === 'error' ? stackOf(new Error()) : '')));
      return call();
    });
  }
  listen(window, 'error', onError);
  listen(window, 'unhandledrejection', onRejection);
}
