// A field that takes files would make a broken one of a folder, so its chooser is kept from opening.

import type { ExpectFolderParams } from '../../wire.gen.ts';

function onClick(event: Event): void {
  const [field] = event.composedPath();
  if (field instanceof HTMLInputElement && field.type === 'file' && !field.webkitdirectory) event.preventDefault();
}

export function expectFolder({ on }: ExpectFolderParams): void {
  if (on) addEventListener('click', onClick, true);
  else removeEventListener('click', onClick, true);
}
