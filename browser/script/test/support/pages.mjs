// Each file in ../pages holds cases, as <section id=NAME>. NAME.gen.json beside it is how a real browser measured them.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const FOLDER = fileURLToPath(new URL('../pages/', import.meta.url));

export const PAGES = readdirSync(FOLDER).flatMap((file) => file.match(/^(.*)\.html$/)?.[1] ?? []);
export const pathOf = (name, ending) => `${FOLDER}${name}.${ending}`;
export const digestOf = (name) =>
  createHash('sha256')
    .update(readFileSync(pathOf(name, 'html')))
    .digest('hex')
    .slice(0, 16);

const stored = (name) => JSON.parse(readFileSync(pathOf(name, 'gen.json'), 'utf8'));
export const isCurrent = (name) => existsSync(pathOf(name, 'gen.json')) && stored(name).digest === digestOf(name);

export function casesOf(name) {
  if (!isCurrent(name)) throw new Error(`pages/${name}.html has changed since it was measured. Run: make measure`);
  const { digest: _digest, ...cases } = stored(name);
  return cases;
}
