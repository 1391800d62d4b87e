// Plays the browser's own end of the DevTools protocol, which an extension cannot reach, with tabs.
// A session's id is its tab's, then for a frame a dot and Chrome's own id.

export interface Command {
  id: number;
  method: string;
  sessionId?: string;
  params?: Record<string, unknown>;
}

type Params = Record<string, string>;

const isAttached = async (tabId: number): Promise<boolean> => `${tabId}` in (await chrome.storage.session.get());
const attachedTabs = async (): Promise<number[]> => Object.keys(await chrome.storage.session.get()).map(Number);

async function mark(tabId: number, attached: boolean): Promise<void> {
  await (attached ? chrome.storage.session.set({ [tabId]: true }) : chrome.storage.session.remove(`${tabId}`));
  const count = (await attachedTabs()).length;
  await chrome.action.setBadgeText({ text: count > 0 ? 'on' : '' });
  await chrome.action.setTitle({
    title: `webskiff: ${count > 0 ? `attached to ${count} of your tabs` : 'not attached'}`,
  });
}

async function attach(tabId: number): Promise<{ sessionId: string }> {
  if (await isAttached(tabId)) await detach(tabId);
  await chrome.debugger.attach({ tabId }, '1.3');
  await mark(tabId, true);
  return { sessionId: `${tabId}` };
}

async function detach(tabId: number): Promise<void> {
  await chrome.debugger.detach({ tabId }).catch(() => {}); // the tab may have closed
  await mark(tabId, false);
}

export async function detachAll(): Promise<void> {
  for (const tabId of await attachedTabs()) await detach(tabId);
}

async function findTarget(
  matches: (target: chrome.debugger.TargetInfo) => boolean,
): Promise<{ id: string; tabId: number }> {
  const target = (await chrome.debugger.getTargets()).find(matches);
  if (target?.tabId === undefined) throw new Error('that tab has closed');
  return { id: target.id, tabId: target.tabId };
}

const tabOf = async (targetId?: string): Promise<number> => (await findTarget(({ id }) => id === targetId)).tabId;
const targetOf = async (id?: number): Promise<string> => (await findTarget(({ tabId }) => tabId === id)).id;

async function inAnyTab(method: string, params: Params): Promise<unknown> {
  const [tabId] = await attachedTabs();
  return chrome.debugger.sendCommand({ tabId }, method, params);
}

const browserCommands: Record<string, (params: Params) => Promise<unknown>> = {
  'Target.setAutoAttach': async () => {},
  'Target.getTargets': async () => ({
    targetInfos: (await chrome.debugger.getTargets()).map(({ id, type, title, url }) => ({
      targetId: id,
      type,
      title,
      url,
    })),
  }),
  'Target.createTarget': async ({ url }) => ({
    targetId: await targetOf((await chrome.tabs.create({ url, active: false })).id),
  }),
  'Target.attachToTarget': async ({ targetId }) => attach(await tabOf(targetId)),
  'Target.detachFromTarget': ({ sessionId }) => detach(Number(sessionId)),
  'Target.closeTarget': async ({ targetId }) => chrome.tabs.remove(await tabOf(targetId)),
  'Relay.reattach': async ({ targetId }) => {
    const tab = await tabOf(targetId).then(
      (id) => chrome.tabs.get(id),
      () => undefined,
    );
    if (tab?.status === 'loading') throw new Error('the tab is between two pages');
    return tab?.id === undefined ? { isClosed: true } : { ...(await attach(tab.id)), url: tab.url };
  },
  'Relay.navigate': async ({ targetId, url }) => chrome.tabs.update(await tabOf(targetId), { url }),
  'Storage.getCookies': () => inAnyTab('Network.getAllCookies', {}),
  'Storage.setCookies': (params) => inAnyTab('Network.setCookies', params),
};

/** Answers wait for a popup that is being attached, so that the click which opened it reports it. */
let attaching: Promise<unknown> = Promise.resolve();

export async function obey({ method, sessionId, params = {} }: Command): Promise<unknown> {
  if (sessionId) {
    const [tab, child] = sessionId.split('.');
    if (method === 'Target.detachFromTarget') params.sessionId = `${params.sessionId}`.split('.')[1];
    const result = await chrome.debugger.sendCommand({ tabId: Number(tab), sessionId: child }, method, params);
    await attaching;
    return result;
  }
  const command = browserCommands[method];
  if (!command) throw new Error(`${method} is not relayed`);
  return command(params as Params);
}

export function watchTabs(send: (message: object) => void): void {
  chrome.debugger.onEvent.addListener(({ tabId, sessionId }, method, params) => {
    const child = method.startsWith('Target.') && { sessionId: `${tabId}.${(params as Params).sessionId}` };
    send({ method, sessionId: sessionId ? `${tabId}.${sessionId}` : `${tabId}`, params: { ...params, ...child } });
  });
  chrome.debugger.onDetach.addListener(async ({ tabId = 0 }, reason) => {
    const sessionId = `${tabId}`;
    // Chrome says that the target has closed also when a frame has come that no other extension may see.
    const isTaken = reason === 'target_closed' && (await chrome.tabs.get(tabId).catch(() => undefined));
    send(
      isTaken ? { method: 'Relay.taken', sessionId } : { method: 'Target.detachedFromTarget', params: { sessionId } },
    );
    void mark(tabId, false);
  });
  const follow = async (openerTab: number, tabId: number): Promise<void> => {
    if (!(await isAttached(openerTab))) return;
    const targetInfo = { type: 'page', targetId: await targetOf(tabId), openerId: await targetOf(openerTab) };
    send({
      method: 'Target.attachedToTarget',
      params: { ...(await attach(tabId)), targetInfo, waitingForDebugger: true },
    });
  };
  chrome.webNavigation.onCreatedNavigationTarget.addListener(({ sourceTabId, tabId }) => {
    attaching = follow(sourceTabId, tabId).catch(() => {}); // it may have closed at once
  });
}
