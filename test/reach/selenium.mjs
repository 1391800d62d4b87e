// A real Selenium Grid on loopback: a hub, and nodes with Debian's Chromium. `make grid` installs it.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { closedPort } from '../support/loopback.mjs';
import { eventually } from '../support/processes.mjs';
import { ROOT, scratch } from '../support/skiff.mjs';

/** How long a node lets a session idle. */
export const IDLE_SECONDS = 15;

export async function startGrid() {
  const [port, publish, subscribe] = [await closedPort(), await closedPort(), await closedPort()];
  const url = `http://127.0.0.1:${port}`;
  const running = new Set();

  /** Each part has a process group, so that a node's browsers go with it. */
  async function startPart(role, ...flags) {
    const child = spawn(
      'java',
      [
        ...['-Xmx256m', '-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC', '-cp', join(ROOT, '.tools/selenium/*')],
        ...['org.openqa.selenium.grid.Main', role, '--host', '127.0.0.1', '--tracing', 'false', ...flags],
        ...['--publish-events', `tcp://127.0.0.1:${publish}`, '--subscribe-events', `tcp://127.0.0.1:${subscribe}`],
      ],
      {
        detached: true,
        stdio: 'ignore',
        env: { ...process.env, TMPDIR: scratch(), SE_OFFLINE: 'true', SE_AVOID_STATS: 'true' },
      },
    );
    await once(child, 'spawn');
    running.add(child);
    const signal = (name) => process.kill(-child.pid, name);
    const kill = () => running.delete(child) && signal('SIGKILL');
    child.stop = kill;
    return { signal, kill };
  }

  const nodes = async () => (await (await fetch(`${url}/status`)).json()).value.nodes;
  const grid = {
    url,
    /** The address of the node of each session. */
    sessions: async () =>
      (await nodes()).flatMap(({ uri, slots }) => slots.filter(({ session }) => session).map(() => uri)),
    /** Adds a node with one slot. */
    async addNode() {
      const [nodePort, config] = [await closedPort(), join(scratch(), 'node.toml')];
      const options = { binary: '/usr/bin/chromium', args: process.getuid() === 0 ? ['--no-sandbox'] : [] };
      writeFileSync(
        config,
        `[node]\ndetect-drivers = false\nmax-sessions = 1\nsession-timeout = ${IDLE_SECONDS}\n` +
          '[[node.driver-configuration]]\ndisplay-name = "chromium"\nmax-sessions = 1\n' +
          `webdriver-executable = "/usr/bin/chromedriver"\n` +
          `stereotype = '${JSON.stringify({ browserName: 'chrome', 'goog:chromeOptions': options })}'\n`,
      );
      const part = await startPart('node', '--port', nodePort, '--config', config, '--register-cycle', '1');
      const uri = `http://127.0.0.1:${nodePort}`;
      const isUp = async () => assert((await nodes()).some((each) => each.uri === uri && each.availability === 'UP'));
      await eventually(isUp).catch(() => eventually(isUp));
      return { ...part, uri };
    },
    stop() {
      for (const child of running) child.stop();
    },
  };
  await startPart('hub', '--port', port);
  return grid;
}
