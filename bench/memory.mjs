import { readdirSync, readFileSync } from 'node:fs';

/** @param {string} pid @param {string} file */
function read(pid, file) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'latin1');
  } catch {
    return ''; // The process has ended.
  }
}

/**
 * The processes that a run started: those with its mark in their environment, which finds daemons
 * too, and all below them, which finds sandboxed ones with an environment of their own. Linux only.
 * @param {string} mark
 */
export function processesOf(mark) {
  if (process.platform !== 'linux') return [];
  const all = readdirSync('/proc').filter((name) => /^\d+$/.test(name));
  const found = new Set(all.filter((pid) => read(pid, 'environ').includes(mark)));
  const parents = new Map(all.map((pid) => [pid, read(pid, 'stat').match(/\) [^Z] (\d+)/)?.[1]]));
  for (const parent of found) for (const pid of all) if (parents.get(pid) === parent) found.add(pid);
  found.delete(String(process.pid));
  return [...found].filter((pid) => parents.get(pid));
}

/** Proportional set size, in MiB, or NaN where no process could be found. @param {string[]} pids */
export const memoryOf = (pids) =>
  pids.reduce((sum, pid) => sum + Number(read(pid, 'smaps_rollup').match(/^Pss: +(\d+)/m)?.[1] ?? 0), 0) / 1024 || NaN;
