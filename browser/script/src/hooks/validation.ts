// Tells a script's quiet look at a form from the check that stops it with a bubble. Both fire the same event.

import { hookMethod } from './natives.ts';

let checks = 0;

export const isChecking = (): boolean => checks > 0;

export function hookValidation(): void {
  for (const kind of [
    HTMLFormElement,
    HTMLInputElement,
    HTMLSelectElement,
    HTMLTextAreaElement,
    window.ElementInternals,
  ]) {
    hookMethod<object>(kind?.prototype, 'checkValidity', (call) => {
      checks++;
      try {
        return call();
      } finally {
        checks--;
      }
    });
  }
}
