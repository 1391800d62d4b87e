// What scripts ask of a touch screen and its pixels. Style sheets are not told.

import { hookGetter, hookMethod } from '../hooks/natives.ts';
import { current, whenUsed } from './settings.ts';

const TOUCH_POINTS = 5;
const [ALWAYS, NEVER] = ['(min-width: 0)', '(max-width: 0)'];

const forTouch = (query: string): string =>
  query.replace(/\(\s*(?:any-)?(?:pointer|hover)\s*(?::\s*(\w+)\s*)?\)/g, (feature, value) => {
    const holds = feature.includes('pointer') ? value !== 'fine' && value !== 'none' : value === 'none';
    return holds ? ALWAYS : NEVER;
  });

export function overrideDevice(): void {
  whenUsed(
    () => current.scale || current.touch,
    () => {
      hookGetter(window, 'devicePixelRatio', (call) => current.scale ?? call());
      const points = navigator.maxTouchPoints;
      Object.defineProperty(Navigator.prototype, 'maxTouchPoints', {
        get: () => (current.touch ? TOUCH_POINTS : points),
        configurable: true,
      });
      if (current.touch) window.ontouchstart ??= null;
      hookMethod(window, 'matchMedia', (call, _self, args) => {
        if (current.touch) args[0] = forTouch(`${args[0]}`);
        return call();
      });
    },
  );
}
