// Gives a control the same id for as long as it means the same thing. A node that is reused for
// another label, address or record gets a new one, so the old number can never act on it.

import { type Box, type Control, declaredRow, isRegion, type Reading, type Source } from './box.ts';
import { controlsBearingOn, controlsOf } from './parts.ts';
import {
  captionedRow,
  type History,
  type Holders,
  isSameRecord,
  isTitleOf,
  likenessOf,
  type Piece,
  Records,
  rowsOfLookAlikes,
  timeless,
  withoutDigits,
} from './records.ts';
import { dependOn } from './ties.ts';

const RECORD_ATTRIBUTE = /^data-(.*-)?(id|key|index|sku|uuid)$/;
/** Such a control changes what stands beside it, and is meant to be pressed again. */
const STEPPER = /^(\p{L}+ )?(next|prev|previous)( \p{L}+)?$|^[<>‹›«»←→◀▶]+$/iu;

/** An id, which lasts as long as an element means it or a reading shows it. */
interface Lease {
  id: number;
}

interface Meaning {
  lease: Lease;
  label: string;
  /** What must not change at all: the kind, an address, record ids. */
  fixed: string;
  row: Source | undefined;
  pieces: Piece[];
}

/** It stays the same whatever the panes beside it show. */
const isSplitter = ({ box }: Control): boolean => box.cursor.endsWith('-resize') && !declaredRow(box);

function recordIds(box: Box | undefined): string {
  let ids = '';
  for (const name in box?.attributes)
    if (name.startsWith('data-') && RECORD_ATTRIBUTE.test(name)) ids += ` ${box.attributes[name]}`;
  return ids;
}

function addressOf({ box }: Control): string {
  const href = box.attributes.href ?? '';
  return href === '#' || href.startsWith('javascript:') ? '' : href;
}

const fixedPart = (control: Control, row: Box | undefined): string =>
  `${control.kind} ${addressOf(control)}${recordIds(control.box)}${recordIds(row)}`;

/** Links whose address says what they mean. That spares most of a page's controls the search for a row. */
function selfExplaining(controls: Control[]): Set<Control> {
  const [firsts, found] = [new Map<string, Control>(), new Set<Control>()];
  for (const control of controls) {
    const address = addressOf(control);
    if (!address) continue;
    const meaning = `${address} ${control.name}`;
    const first = firsts.get(meaning);
    if (first) found.delete(first);
    else {
      firsts.set(meaning, control);
      found.add(control);
    }
  }
  return found;
}

/** The controls that were just measured, and the kept ones that those can be mistaken for. */
function unsettled({ controls: all }: Reading, parts: Box[]): Control[] {
  const fresh = controlsOf(parts, () => []);
  if (fresh.length === all.length || fresh.length === 0) return fresh;
  const addresses = new Set(fresh.map(addressOf).filter(Boolean));
  const latest = new Map<string, Control | undefined>(fresh.map((control) => [likenessOf(control), undefined]));
  const controls = controlsBearingOn(parts, [...addresses], [...latest.keys()]);
  const chosen = new Set(fresh);
  for (const control of controls) {
    const likeness = likenessOf(control);
    if (addresses.has(control.box.attributes.href ?? '')) chosen.add(control);
    if (!latest.has(likeness)) continue;
    const previous = latest.get(likeness);
    if (previous && previous.box.interpreted !== control.box.interpreted) chosen.add(previous).add(control);
    latest.set(likeness, control);
  }
  return controls.filter((control) => chosen.has(control));
}

function isSameLabel(old: string, control: Control, isCounter: boolean, history: History): boolean {
  const { name, box, hinted, kind, role } = control;
  if (old === name || isRegion(control)) return true;
  // A guess from a class or a neighbour shifts with focus and state, while the field stays the same.
  if (hinted && (role === 'combobox' || (kind !== 'button' && kind !== 'link'))) return true;
  // A drop-down's name often has its choice in it.
  if (role === 'combobox' && box.source === history.actedOn) return true;
  const isTicking = history.isTicking(box.source);
  if (timeless(old, isTicking) === timeless(name, isTicking)) return true;
  return isCounter && withoutDigits(old) === withoutDigits(name);
}

const shapeOf = (pieces: Piece[]): string => withoutDigits(pieces.map(({ text }) => text).join('\n'));

function hasSameRecord(was: Piece[], now: Piece[], control: Control, isCounter: boolean, history: History): boolean {
  if (was.length === now.length && was.every(({ text }, i) => text === now[i]?.text)) return true;
  return (isCounter && shapeOf(was) === shapeOf(now)) || isSameRecord(was, now, control, history);
}

/** The ids of one document. */
export class Identities {
  private readonly meanings = new WeakMap<Source, Meaning>();
  /** Ids that never show in an outline, for elements that are no controls. */
  private readonly unlistedIds = new WeakMap<Source, Lease>();
  private readonly sources = new Map<number, WeakRef<Source>>();
  private readonly collected = new FinalizationRegistry<number>((id) => {
    this.sources.delete(id);
    this.retired.push(id);
  });
  private readonly retired: number[] = [];
  private lastId = 0;
  private unfinished: (() => void) | undefined;

  /** An id for any element. */
  idOf(source: Source, reading: Reading): number {
    const control = reading.boxes.get(source)?.control;
    if (control) return control.id;
    const lease = this.unlistedIds.get(source) ?? this.newLease(source);
    this.unlistedIds.set(source, lease);
    return lease.id;
  }

  /** The ids that can never be named again. Each is given once. */
  takeRetired(): number[] {
    return this.retired.splice(0);
  }

  /** The element behind an id, if it meant the same at the last reading. */
  sourceOf(id: number): Source | undefined {
    this.finishRecords();
    const source = this.sources.get(id)?.deref();
    return source && (this.unlistedIds.get(source)?.id === id || this.meanings.get(source)?.lease.id === id)
      ? source
      : undefined;
  }

  /** Gives each control of a reading its id. The first are all new, so what they mean can wait for `finishRecords`. */
  identify(reading: Reading, parts: Box[], history: History): void {
    this.finishRecords();
    // Pictures that share a map have the same areas, which must then have the same ids.
    if (this.lastId > 0 || reading.controls.some(({ box }) => box.tag === 'area'))
      this.recognise(unsettled(reading, parts), reading, history, (texts) => controlsBearingOn(parts, texts));
    else {
      for (const control of reading.controls) control.id = ++this.lastId;
      this.unfinished = () => this.recognise(reading.controls, reading, history, () => []);
    }
  }

  get isUnfinished(): boolean {
    return this.unfinished !== undefined;
  }

  /** Call this before a later reading takes over any box of the first. */
  finishRecords(): void {
    const { unfinished } = this;
    this.unfinished = undefined;
    unfinished?.();
  }

  /** Notes what some controls mean, and gives a new id to each that meant something else. */
  private recognise(controls: Control[], reading: Reading, history: History, holdersOf: Holders): void {
    const rowless = selfExplaining(controls);
    for (const control of controls) if (isRegion(control) || isSplitter(control)) rowless.add(control);
    const lookAlikes = rowsOfLookAlikes(controls.filter((control) => !rowless.has(control)));
    const records = new Records();
    const rowOf = (control: Control): Box | undefined => {
      if (rowless.has(control)) return undefined;
      const declared = declaredRow(control.box);
      if (!declared && STEPPER.test(control.name)) return undefined;
      return (
        lookAlikes.get(control) ??
        (declared && isTitleOf(declared, control) ? undefined : (declared ?? captionedRow(control)))
      );
    };
    for (const control of controls) {
      const { source } = control.box;
      const hasLookAlikes = lookAlikes.has(control);
      const old = this.meanings.get(source);
      const oldRow = old?.row && reading.boxes.get(old.row);
      const isCounter = source === history.actedOn && !hasLookAlikes;
      const isSame =
        old !== undefined &&
        old.fixed === fixedPart(control, oldRow) &&
        isSameLabel(old.label, control, isCounter, history) &&
        (!oldRow ||
          hasSameRecord(
            old.pieces,
            records.of(control, oldRow, hasLookAlikes),
            control,
            isCounter && !declaredRow(oldRow),
            history,
          ));
      const row = (isSame && oldRow) || rowOf(control);
      const pieces = row ? records.of(control, row, hasLookAlikes) : [];
      const lease = isSame ? old.lease : this.newLease(source, !old && control.id ? control.id : ++this.lastId);
      // What is remembered of a kept part rests on its records.
      if (old && control.box.interpreted && row !== control.record?.row) dependOn(control.box);
      control.id = lease.id;
      control.lease = lease;
      control.record = row && { row, pieces };
      if (row) dependOn(control.box, row);
      this.meanings.set(source, {
        lease,
        label: control.name,
        fixed: fixedPart(control, row),
        row: row?.source,
        // Keeping the fuller text stops a row from turning into another by way of an empty state.
        pieces: isSame && old.pieces.length > pieces.length ? old.pieces : pieces,
      });
    }
    records.markUnique(holdersOf);
  }

  private newLease(source: Source, id = ++this.lastId): Lease {
    const lease = { id };
    this.sources.set(lease.id, new WeakRef(source));
    this.collected.register(lease, lease.id);
    return lease;
  }
}
