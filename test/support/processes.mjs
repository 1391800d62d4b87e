import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';

function describe(pid) {
  try {
    const [, name, state, parent] = readFileSync(`/proc/${pid}/stat`, 'utf8').match(/^\d+ \((.*)\) (\S) (\d+)/s);
    return state === 'Z' ? undefined : { pid, name, parent: Number(parent) };
  } catch {
    return undefined;
  }
}

const hasProc = process.platform === 'linux';
const ps = (...args) => execFileSync('ps', args, { encoding: 'utf8' });

function everyProcess() {
  if (hasProc) return readdirSync('/proc').flatMap((entry) => (/^\d+$/.test(entry) && describe(Number(entry))) || []);
  return [
    ...ps('-A', '-o', 'pid=', '-o', 'ppid=', '-o', 'stat=', '-o', 'ucomm=').matchAll(
      /^ *(\d+) +(\d+) +[^Z ]\S* +(.*?) *$/gm,
    ),
  ].map(([, pid, parent, name]) => ({ pid: Number(pid), name, parent: Number(parent) }));
}

export const isRunning = (pid) =>
  hasProc ? describe(pid) !== undefined : everyProcess().some((each) => each.pid === pid);

/** A process's command line, with its arguments. */
export const commandOf = (pid) =>
  hasProc ? readFileSync(`/proc/${pid}/cmdline`, 'utf8') : ps('-ww', '-o', 'args=', '-p', String(pid));

/** The running processes below one, each as `{ pid, name, parent }`. */
export function descendants(pid) {
  const all = everyProcess();
  const below = (parent) => all.filter((each) => each.parent === parent).flatMap((each) => [each, ...below(each.pid)]);
  return below(pid);
}

/** Repeats a check until it stops throwing, for conditions that no event announces. */
export async function eventually(check) {
  for (const giveUp = Date.now() + 30_000; ; await setTimeout(25)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > giveUp) throw error;
    }
  }
}
