// Puts Date and Intl in another time zone, for an engine that has only the machine's.

import { apply, construct, hookMethod } from '../hooks/natives.ts';
import { current, whenUsed } from './settings.ts';

const [MINUTE, DAY] = [60_000, 86_400_000];
const UNITS = ['FullYear', 'Month', 'Date', 'Hours', 'Minutes', 'Seconds', 'Milliseconds'];
/** A text that names its own zone, or an ISO date, which is UTC. */
const ZONED = /(\dZ|\b(Z|GMT|UTC?|[ECMP][SD]T)\b|:\d\d(\.\d+)?\s*[+-]\d\d)|^[+-]?\d{4,6}(-\d\d){0,2}$/i;

const NativeDate = Date;
const NativeFormat = Intl.DateTimeFormat;
const { getTimezoneOffset, getTime, setTime, toUTCString } = Date.prototype;
const { parse } = Date;
type Methods = Record<string, (...args: unknown[]) => number>;
const methods = Date.prototype as unknown as Methods;

const formats = new Map<string, Intl.DateTimeFormat>();

function zoneName(time: number, timeZoneName: 'long' | 'longOffset'): string {
  const key = `${current.timezone} ${timeZoneName}`;
  const format = formats.get(key) ?? new NativeFormat('en-US', { timeZone: current.timezone, timeZoneName });
  formats.set(key, format);
  return format.format(time).split(', ')[1] ?? '';
}

/** In milliseconds east of Greenwich. */
function offsetAt(time: number): number {
  if (Number.isNaN(new NativeDate(time).valueOf())) return Number.NaN;
  const [, sign, hours = 0, minutes = 0] = /([+-])(\d+):(\d+)/.exec(zoneName(time, 'longOffset')) ?? [];
  return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * MINUTE;
}

/** A date whose UTC fields are those of the zone's clock. */
function clockOf(date: Date): Date {
  const time = apply(getTime, date, []);
  return new NativeDate(time + offsetAt(time));
}

/** A time that a change of the clocks skips or repeats takes the offset from before the change. */
function timeOf(clock: number): number {
  const [early, late] = [clock - offsetAt(clock - DAY), clock - offsetAt(clock + DAY)];
  return early + offsetAt(early) !== clock && late + offsetAt(late) === clock ? late : early;
}

function parseInZone(text: string): number {
  const time = parse(text);
  if (ZONED.test(text.trim())) return time;
  return timeOf(time - apply(getTimezoneOffset, new NativeDate(time), []) * MINUTE);
}

function wordsOf(date: Date): [date: string, time: string] {
  const [weekday, day, month, year, clock] = apply(toUTCString, clockOf(date), []).split(/,? /);
  const offset = zoneName(+date, 'longOffset').replace(':', '').padEnd(8, '+0000');
  return [`${weekday} ${month} ${day} ${year}`, `${clock} ${offset} (${zoneName(+date, 'long')})`];
}

function inZone(name: string, method: (date: Date, args: unknown[], call: () => unknown) => unknown): void {
  hookMethod<Date>(Date.prototype, name, (call, date, args) => (current.timezone ? method(date, args, call) : call()));
}

function withZone(args: unknown[]): unknown[] {
  const options = args[1] as Intl.DateTimeFormatOptions | undefined;
  if (current.timezone) args[1] = { ...options, timeZone: options?.timeZone ?? current.timezone };
  return args;
}

function dateArguments(args: unknown[]): unknown[] {
  if (current.timezone && args.length > 1) return [timeOf(apply(NativeDate.UTC, undefined, args))];
  return current.timezone && typeof args[0] === 'string' ? [parseInZone(args[0])] : args;
}

function install(): void {
  const utc = (name: string, date: Date, args: unknown[]): number => apply(methods[name] as () => number, date, args);
  for (const unit of [...UNITS, 'Day']) inZone(`get${unit}`, (date) => utc(`getUTC${unit}`, clockOf(date), []));
  for (const unit of UNITS)
    inZone(`set${unit}`, (date, args) => apply(setTime, date, [timeOf(utc(`setUTC${unit}`, clockOf(date), args))]));
  inZone('getTimezoneOffset', (date) => 0 - offsetAt(+date) / MINUTE);
  for (const [name, from, to] of [
    ['toString', 0, 2],
    ['toDateString', 0, 1],
    ['toTimeString', 1, 2],
  ] as const)
    inZone(name, (date, _args, call) => (Number.isNaN(+date) ? call() : wordsOf(date).slice(from, to).join(' ')));
  for (const name of ['toLocaleString', 'toLocaleDateString', 'toLocaleTimeString'])
    inZone(name, (_date, args, call) => withZone(args) && call());
  hookMethod(Date, 'parse', (call, _self, [text]) => (current.timezone ? parseInZone(`${text}`) : call()));

  Date.prototype.constructor = window.Date = new Proxy(NativeDate, {
    construct: (target, args, derived) => construct(target, dateArguments(args), derived),
    apply: () => new NativeDate().toString(),
  });
  Intl.DateTimeFormat = new Proxy(NativeFormat, {
    construct: (target, args, derived) => construct(target, withZone(args), derived),
    apply: (target, _self, args) => construct(target, withZone(args)),
  });
}

export function overrideTimezone(): void {
  whenUsed(() => current.timezone, install);
}
