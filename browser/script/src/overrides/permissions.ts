// The position, and the permissions for it and for notifications. No WebKit can be given these for one view.

import { hookGetter, hookMethod } from '../hooks/natives.ts';
import { current, instance, onChange, whenUsed } from './settings.ts';

const ACCURACY_METRES = 10;
/** Above any that the engine gives. */
let lastWatch = 1 << 20;
const watches = new Map<number, () => void>();

const isGranted = (name: string): boolean => current.permissions?.includes(name) ?? false;

function locate([onPosition, onError]: unknown[]): void {
  if (isGranted('geolocation') && current.geolocation) {
    const unknown = { altitude: null, altitudeAccuracy: null, heading: null, speed: null };
    const coords = { ...current.geolocation, accuracy: ACCURACY_METRES, ...unknown };
    const position = {
      coords: instance('GeolocationCoordinates', { ...coords, toJSON: () => coords }),
      timestamp: Date.now(),
    };
    (onPosition as PositionCallback)(instance('GeolocationPosition', { ...position, toJSON: () => position }));
    return;
  }
  const [code, message] = isGranted('geolocation') ? [2, 'Position unavailable'] : [1, 'User denied Geolocation'];
  (onError as PositionErrorCallback | undefined)?.(instance('GeolocationPositionError', { code, message }));
}

function overrideLocation(): void {
  const geolocation = window.Geolocation?.prototype;
  const isOurs = (): boolean => !!current.geolocation || isGranted('geolocation');
  // The page's setTimeout, so that an action waits for the answer.
  const answer = (args: unknown[]): void => void setTimeout(() => locate(args));
  hookMethod(geolocation, 'getCurrentPosition', (call, _self, args) => (isOurs() ? answer(args) : call()));
  hookMethod(geolocation, 'watchPosition', (call, _self, args) => {
    if (!isOurs()) return call();
    watches.set(++lastWatch, () => locate(args));
    answer(args);
    return lastWatch;
  });
  hookMethod(geolocation, 'clearWatch', (call, _self, [id]) => (watches.delete(id as number) ? undefined : call()));
}

function grantedStatus(name: string): PermissionStatus {
  return Object.assign(new EventTarget(), { name, state: 'granted' as const, onchange: null });
}

export function overridePermissions(): void {
  whenUsed(
    () => current.geolocation || current.permissions,
    () => {
      overrideLocation();
      hookMethod(window.Permissions?.prototype, 'query', (call, _self, [asked]) => {
        const name = `${(asked as PermissionDescriptor | undefined)?.name}`;
        return isGranted(name) ? Promise.resolve(grantedStatus(name)) : call();
      });
      if (!window.Notification) return;
      hookGetter(Notification, 'permission', (call) => (isGranted('notifications') ? 'granted' : call()));
      hookMethod(Notification, 'requestPermission', (call, _self, [callback]) => {
        if (!isGranted('notifications')) return call();
        (callback as NotificationPermissionCallback | undefined)?.('granted');
        return Promise.resolve('granted');
      });
    },
  );
  onChange((before) => {
    if (JSON.stringify(before.geolocation) !== JSON.stringify(current.geolocation))
      for (const tellWatch of watches.values()) tellWatch();
  });
}
