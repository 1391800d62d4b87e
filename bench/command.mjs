import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { Webskiff } from '../sdk-ts/dist/esm.mjs';
import { median, timed } from './figures.mjs';

const RUNS = 101;
const binaryPath = fileURLToPath(new URL('../bin/webskiff', import.meta.url));

/**
 * Times one `look` as a command to a warm daemon and through the SDK, beside a program that does nothing.
 * @param {string} url
 * @param {NodeJS.ProcessEnv} env
 */
export async function commandCost(url, env) {
  /** @param {string} program @param {string[]} args */
  const run = async (program, ...args) => (await promisify(execFile)(program, args, { env })).stdout;
  const skiff = await Webskiff.start({ binaryPath, env });
  try {
    const [page, { browser }] = [await skiff.open(url), JSON.parse(await run(binaryPath, url))];
    const [command, sdk, idle] = /** @type {[number[], number[], number[]]} */ ([[], [], []]);
    // They take turns, since the machine's speed drifts by more than they are meant to tell.
    while (command.length < RUNS) {
      command.push(await timed(1, () => run(binaryPath, 'look', browser)));
      sdk.push(await timed(1, () => page.look()));
      idle.push(await timed(1, () => run('true')));
    }
    return { command: median(command), sdk: median(sdk), idle: median(idle) };
  } finally {
    await Promise.all([skiff.close(), run(binaryPath, 'daemon', 'stop')]);
  }
}
