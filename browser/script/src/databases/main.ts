// Reads and writes an origin's IndexedDB in Playwright's form. It runs in an empty document of that origin.

import { decode, type Encoded, encode, isPlain } from './values.ts';

interface Keyed {
  name: string;
  keyPath?: string;
  keyPathArray?: string[];
}
interface Row {
  key?: unknown;
  keyEncoded?: Encoded;
  value?: unknown;
  valueEncoded?: Encoded;
}
interface Store extends Keyed {
  autoIncrement: boolean;
  records: Row[];
  indexes: (Keyed & { multiEntry: boolean; unique: boolean })[];
}
interface Database {
  name: string;
  version: number;
  stores: Store[];
}

const resultOf = <T>(request: IDBRequest<T>): Promise<T> =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
    request.addEventListener('blocked', () => reject(new Error('another page has the database open')));
  });

const keyed = ({ name, keyPath }: IDBObjectStore | IDBIndex): Keyed =>
  Array.isArray(keyPath) ? { name, keyPathArray: keyPath } : { name, keyPath: keyPath ?? undefined };

const field = (name: 'key' | 'value', value: unknown): Row =>
  value !== null && isPlain(value) ? { [name]: value } : { [`${name}Encoded`]: encode(value) };

async function readStore(store: IDBObjectStore, onLoss: (kind: string) => void): Promise<Store> {
  const indexes = Array.from(store.indexNames, (name) => store.index(name)).map((index) => ({
    ...keyed(index),
    multiEntry: index.multiEntry,
    unique: index.unique,
  }));
  const [keys, values] = await Promise.all([resultOf(store.getAllKeys()), resultOf(store.getAll())]);
  const records = values.flatMap((value, i) => {
    try {
      return { ...(store.keyPath === null && field('key', keys[i])), ...field('value', value) };
    } catch (error) {
      onLoss((error as Error).message);
      return [];
    }
  });
  return { ...keyed(store), autoIncrement: store.autoIncrement, records, indexes };
}

/** `lost` names the stores with records that were left out, and the kind of value that has no form. */
export async function read(): Promise<{ databases: Database[]; lost: string[] }> {
  const [databases, lost] = [[] as Database[], new Set<string>()];
  for (const { name = '' } of await indexedDB.databases()) {
    const open = await resultOf(indexedDB.open(name));
    const stores = Array.from(open.objectStoreNames, (store) =>
      readStore(open.transaction(store).objectStore(store), (kind) => lost.add(`${name}/${store} (${kind})`)),
    );
    databases.push({ name, version: open.version, stores: await Promise.all(stores).finally(() => open.close()) });
  }
  return { databases, lost: [...lost] };
}

const fieldOf = (plain: unknown, encoded?: Encoded): unknown => (encoded === undefined ? plain : decode(encoded));

/** Replaces the databases of the same names. */
export async function write(databases: Database[]): Promise<void> {
  for (const { name, version, stores } of databases) {
    // What cannot be decoded is found before anything is deleted.
    const rows = stores.map(({ records = [] }) =>
      records.map((row) => [fieldOf(row.value, row.valueEncoded), fieldOf(row.key, row.keyEncoded)]),
    );
    await resultOf(indexedDB.deleteDatabase(name));
    const opening = indexedDB.open(name, version);
    opening.onupgradeneeded = () => {
      for (const [i, { name, autoIncrement, keyPath, keyPathArray, indexes = [] }] of stores.entries()) {
        const store = opening.result.createObjectStore(name, { autoIncrement, keyPath: keyPathArray ?? keyPath });
        for (const index of indexes) store.createIndex(index.name, index.keyPathArray ?? index.keyPath ?? '', index);
        for (const [value, key] of rows[i] ?? []) store.put(value, key as IDBValidKey | undefined);
      }
    };
    (await resultOf(opening)).close();
  }
}
