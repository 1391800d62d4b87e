// The form in which Playwright's storage state holds a value that JSON cannot.

export type Encoded =
  | string
  | number
  | boolean
  | {
      v?: string;
      bi?: string;
      d?: string | null;
      r?: { p: string; f: string };
      ta?: { b: string; k: string };
      ab?: { b: string };
      a?: Encoded[];
      s?: Encoded[];
      o?: { k: string; v: Encoded }[];
      m?: { k: Encoded; v: Encoded }[];
      id?: number;
      ref?: number;
    };

const CONSTANTS: Record<string, unknown> = {
  undefined,
  null: null,
  NaN: Number.NaN,
  Infinity: Number.POSITIVE_INFINITY,
  '-Infinity': Number.NEGATIVE_INFINITY,
  '-0': -0,
};
const ARRAYS: Record<string, new (buffer: ArrayBuffer) => ArrayBufferView> = {
  i8: Int8Array,
  ui8: Uint8Array,
  ui8c: Uint8ClampedArray,
  i16: Int16Array,
  ui16: Uint16Array,
  i32: Int32Array,
  ui32: Uint32Array,
  f32: Float32Array,
  f64: Float64Array,
  bi64: BigInt64Array,
  bui64: BigUint64Array,
};

const toBase64 = (bytes: Uint8Array): string => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
const fromBase64 = (text: string): ArrayBuffer => Uint8Array.from(atob(text), (char) => char.charCodeAt(0)).buffer;
const isRecord = (value: object): boolean => Object.getPrototypeOf(value) === Object.prototype;

/** Whether JSON holds a value as it is. */
export function isPlain(value: unknown, seen = new Set<unknown>()): boolean {
  if (typeof value === 'number') return Number.isFinite(value) && !Object.is(value, -0);
  if (value === null || typeof value !== 'object') return value !== undefined && typeof value !== 'bigint';
  if (seen.has(value) || !(Array.isArray(value) || isRecord(value))) return false;
  seen.add(value);
  return (Array.isArray(value) ? [...value] : Object.values(value)).every((each) => isPlain(each, seen));
}

/** Throws a TypeError that names the kind of a value with no such form. */
export function encode(value: unknown, ids = new Map<unknown, number>()): Encoded {
  const constant = Object.keys(CONSTANTS).find((name) => Object.is(CONSTANTS[name], value));
  if (constant) return { v: constant };
  if (typeof value === 'bigint') return { bi: `${value}` };
  if (value === null || typeof value !== 'object') return value as Encoded;
  if (value instanceof Date) return { d: value.toJSON() };
  if (value instanceof RegExp) return { r: { p: value.source, f: value.flags } };
  if (value instanceof ArrayBuffer) return { ab: { b: toBase64(new Uint8Array(value)) } };
  const k = Object.keys(ARRAYS).find((kind) => ARRAYS[kind] === value.constructor);
  if (k && ArrayBuffer.isView(value))
    return { ta: { b: toBase64(new Uint8Array(value.buffer, value.byteOffset, value.byteLength)), k } };
  if (ids.has(value)) return { ref: ids.get(value) };
  const id = ids.size + 1;
  ids.set(value, id);
  const inner = (each: unknown): Encoded => encode(each, ids);
  if (Array.isArray(value)) return { a: Array.from(value, inner), id };
  if (value instanceof Set) return { s: Array.from(value, inner), id };
  if (value instanceof Map) return { m: Array.from(value, ([key, each]) => ({ k: inner(key), v: inner(each) })), id };
  if (isRecord(value)) return { o: Object.entries(value).map(([key, each]) => ({ k: key, v: inner(each) })), id };
  throw new TypeError(value.constructor.name);
}

export function decode(value: Encoded, made = new Map<number | undefined, unknown>()): unknown {
  if (value === null || typeof value !== 'object') return value;
  const inner = (each: Encoded): unknown => decode(each, made);
  const filled = <T>(empty: T, fill: (it: T) => void): T => {
    made.set(value.id, empty);
    fill(empty);
    return empty;
  };
  const { v, bi, d, r, ta, ab, a, s, o, m, ref } = value;
  const Typed = ta && ARRAYS[ta.k];
  if (v) return CONSTANTS[v];
  if (bi) return BigInt(bi);
  if (d !== undefined) return new Date(d ?? Number.NaN);
  if (r) return new RegExp(r.p, r.f);
  if (ab) return fromBase64(ab.b);
  if (ta && Typed) return new Typed(fromBase64(ta.b));
  if (ref) return made.get(ref);
  if (a)
    return filled<unknown[]>([], (list) => {
      for (const each of a) list.push(inner(each));
    });
  if (s)
    return filled(new Set(), (set) => {
      for (const each of s) set.add(inner(each));
    });
  if (m)
    return filled(new Map(), (map) => {
      for (const each of m) map.set(inner(each.k), inner(each.v));
    });
  if (o)
    return filled({}, (record) => {
      // Assignment would take a key named __proto__ for the prototype.
      for (const each of o) Object.defineProperty(record, each.k, { value: inner(each.v), enumerable: true });
    });
  throw new TypeError(`a value has the unknown form ${Object.keys(value)}`);
}
