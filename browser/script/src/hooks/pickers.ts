// Chrome's file pickers cannot be answered from outside. These go through a file input, which
// page.upload answers, and through a download.

import { currentCause, isWatched } from './cause.ts';
import { hookMethod, listen } from './natives.ts';
import { isAttended } from './person.ts';
import { note } from './requests.ts';

interface PickerOptions {
  multiple?: boolean;
  suggestedName?: string;
}

type Chunk =
  BlobPart | { type: 'write' | 'seek' | 'truncate'; data?: BlobPart; position?: number | null; size?: number };

const dismissed = (): DOMException => new DOMException('The user aborted a request.', 'AbortError');

/** A stream that edits a copy of a file, and gives the result as it closes. */
function writerOf(start: Blob, onClose: (content: Blob) => void): WritableStream<Chunk> {
  let [content, cursor] = [start, 0];
  const sized = (size: number): Blob =>
    new Blob([content.slice(0, size), new Uint8Array(Math.max(0, size - content.size))]);
  function write(chunk: Chunk): void {
    const isCommand = typeof chunk === 'object' && 'type' in chunk && !(chunk instanceof Blob);
    const { type, data = '', position, size = 0 } = isCommand ? chunk : { type: 'write', data: chunk, position: null };
    cursor = position ?? cursor;
    if (type === 'truncate') [content, cursor] = [sized(size), Math.min(cursor, size)];
    if (type !== 'write') return;
    const part = new Blob([data]);
    content = new Blob([sized(cursor), part, content.slice(cursor + part.size)]);
    cursor += part.size;
  }
  return Object.assign(new WritableStream<Chunk>({ write, close: () => onClose(content) }), {
    write: async (chunk: Chunk) => write(chunk),
    seek: async (position: number) => write({ type: 'seek', position }),
    truncate: async (size: number) => write({ type: 'truncate', size }),
  });
}

function handleOf(file: File): FileSystemFileHandle {
  let latest = file;
  const save = (content: Blob): void => {
    latest = new File([content], file.name, { type: file.type });
    Object.assign(document.createElement('a'), { href: URL.createObjectURL(latest), download: file.name }).click();
  };
  const handle = {
    kind: 'file',
    name: file.name,
    getFile: async () => latest,
    createWritable: async (options?: FileSystemCreateWritableOptions) =>
      writerOf(options?.keepExistingData ? latest : new Blob(), save),
    isSameEntry: async (other: unknown): Promise<boolean> => other === handle,
    queryPermission: async () => 'granted',
    requestPermission: async () => 'granted',
  };
  return Object.setPrototypeOf(handle, FileSystemFileHandle.prototype);
}

/** Keeps the input from being collected while its chooser is open. */
let asking: HTMLInputElement;

function pickFiles({ multiple = false }: PickerOptions): Promise<FileSystemFileHandle[]> {
  return new Promise((resolve, reject) => {
    asking = Object.assign(document.createElement('input'), { type: 'file', multiple });
    listen(asking, 'change', ({ target }) => resolve([...((target as HTMLInputElement).files ?? [])].map(handleOf)));
    listen(asking, 'cancel', () => reject(dismissed()));
    asking.showPicker();
  });
}

export function hookPickers(): void {
  const replace = (name: string, pick: (options: PickerOptions) => Promise<unknown>): void =>
    hookMethod(window, name, (call, _self, [options]) =>
      isWatched(currentCause()) || isAttended() ? pick(options ?? {}) : call(),
    );
  replace('showOpenFilePicker', pickFiles);
  replace('showSaveFilePicker', async ({ suggestedName }) => handleOf(new File([], suggestedName || 'download')));
  replace('showDirectoryPicker', async () => {
    note('The page asked for a folder, which cannot be given.');
    throw dismissed();
  });
}
