import type { Connection } from './connection.js';
import { ActionError } from './errors.js';
import type * as wire from './protocol.gen.js';
import { resolveSecret, type Secrets } from './secrets.js';

/** What every call takes. */
export interface Abortable {
  signal?: AbortSignal;
}

/** An element or a point. A number is short for `{ index }`. */
export type TargetLike = wire.Target | number;

type PageMethod = Exclude<keyof wire.Methods, 'initialize' | 'browser.list'>;

/** A method's parameters, without those that the SDK takes by position. */
export type Options<M extends PageMethod, Given extends string = never> = Omit<
  wire.Methods[M]['params'],
  'browser' | Given
> &
  Abortable;

const asTarget = (target: TargetLike): wire.Target => (typeof target === 'number' ? { index: target } : target);

/** Null stands for no target. */
const asOptional = (target: TargetLike | null): wire.Target | undefined =>
  target === null ? undefined : asTarget(target);

/** One browser tab. Its actions throw `ActionError` when they are refused. */
export class Page {
  /** The browser's id. */
  readonly id: string;
  /** How the page was first loaded, if `Webskiff.open` made it: its title, URL and HTTP status. */
  readonly opened: wire.Opened | undefined;
  readonly #connection: Connection;
  readonly #secrets: Secrets | undefined;

  /** @internal */
  constructor(connection: Connection, id: string, secrets?: Secrets, opened?: wire.Opened) {
    this.#secrets = secrets;
    this.#connection = connection;
    this.id = id;
    this.opened = opened;
  }

  /** Loads another address in this tab. */
  open(
    url: string,
    options: Pick<Options<'browser.open'>, 'waitResources' | 'credentials' | 'timeoutMs' | 'signal'> = {},
  ): Promise<wire.Opened> {
    return this.#call('browser.open', { ...options, url });
  }

  /** Reads the page as an outline, with each action's number in square brackets. */
  look(options: Options<'page.look'> = {}): Promise<wire.Look> {
    return this.#call('page.look', options);
  }

  /** Reads the page as data: Markdown text, actions and resources. */
  snapshot(options: Options<'page.snapshot'> = {}): Promise<wire.Snapshot> {
    return this.#call('page.snapshot', options);
  }

  /** Reads the rendered text. */
  text(options: Options<'page.text'> = {}): Promise<wire.Content> {
    return this.#call('page.text', options);
  }

  /** Reads a table, a grid or a repeated list as rows. `complete` says whether they are all. */
  extract(options: Options<'page.extract'> = {}): Promise<wire.Extracted> {
    return this.#call('page.extract', options);
  }

  /** Reads the present HTML. */
  html(options: Options<'page.html'> = {}): Promise<wire.Content> {
    return this.#call('page.html', options);
  }

  /** Lists the latest console messages. */
  console(options: Options<'page.console'> = {}): Promise<wire.Console> {
    return this.#call('page.console', options);
  }

  click(target: TargetLike, options: Options<'page.click', 'target'> = {}): Promise<wire.Outcome> {
    return this.#act('page.click', { ...options, target: asTarget(target) });
  }

  hover(target: TargetLike, options: Options<'page.hover', 'target'> = {}): Promise<wire.Outcome> {
    return this.#act('page.hover', { ...options, target: asTarget(target) });
  }

  /** Sends the form that holds the target. */
  submit(target: TargetLike, options: Options<'page.submit', 'target'> = {}): Promise<wire.Outcome> {
    return this.#act('page.submit', { ...options, target: asTarget(target) });
  }

  /** Types key by key, replacing the field's text, or with a null target at the caret. `{ secret: name }` types one of the `secrets`. */
  async type(
    target: TargetLike | null,
    text: string | { secret: string },
    { secrets = this.#secrets, ...options }: Options<'page.type', 'target' | 'text'> & { secrets?: Secrets } = {},
  ): Promise<wire.Outcome> {
    const params = { ...options, target: asOptional(target) };
    if (typeof text !== 'object') return this.#act('page.type', { ...params, text });
    const secret = secrets?.refs.find(({ name }) => name === text.secret);
    if (!secret) throw new TypeError(`There is no secret ${text.secret} among secrets.refs.`);
    // With no text, the browser says whether this field may have the secret.
    const probe = await this.#call('page.type', { ...params, secret, text: '' });
    if (probe.reason !== 'secret_needed') throw new ActionError(probe);
    const value = await resolveSecret(secrets, { name: secret.name, origin: probe.origin ?? '' });
    return this.#act('page.type', { ...params, secret, text: value });
  }

  /** Sets a field at once: text, the option of a select or combobox, a date, a colour or a slider. */
  fill(
    target: TargetLike | null,
    text: string,
    options: Options<'page.fill', 'target' | 'text'> = {},
  ): Promise<wire.Outcome> {
    return this.#act('page.fill', { ...options, target: asOptional(target), text });
  }

  /** Sets several fields, and with `submit` sends their form. It stops at the first refusal. */
  fillForm(
    fields: { target: TargetLike; text: string }[],
    options: Options<'page.fillForm', 'fields'> = {},
  ): Promise<wire.Outcome> {
    const aimed = fields.map(({ target, text }) => ({ target: asTarget(target), text }));
    return this.#act('page.fillForm', { ...options, fields: aimed });
  }

  /** Presses a key or a chord, such as `Enter` or `Control+a`. */
  key(key: string, options: Options<'page.key', 'key'> = {}): Promise<wire.Outcome> {
    return this.#act('page.key', { ...options, key });
  }

  /** Presses, moves or releases the mouse. */
  mouse(
    action: wire.MouseParams['action'],
    x: number,
    y: number,
    options: Options<'page.mouse', 'action' | 'x' | 'y'> = {},
  ): Promise<wire.Outcome> {
    return this.#act('page.mouse', { ...options, action, x, y });
  }

  /** Turns the wheel, or with only a target brings that into view. */
  scroll(options: Options<'page.scroll'>): Promise<wire.Outcome> {
    return this.#act('page.scroll', options);
  }

  /** Drags onto `to`, or if that is null by `deltaX` and `deltaY`. */
  drag(
    target: TargetLike,
    to: TargetLike | null,
    options: Options<'page.drag', 'target' | 'to'> = {},
  ): Promise<wire.Outcome> {
    return this.#act('page.drag', { ...options, target: asTarget(target), to: asOptional(to) });
  }

  /** Gives files, by path, to a file field, a button that opens a chooser, or a drop zone. */
  upload(
    target: TargetLike,
    files: string[],
    options: Options<'page.upload', 'target' | 'files'> = {},
  ): Promise<wire.Outcome> {
    return this.#act('page.upload', { ...options, target: asTarget(target), files });
  }

  /** Answers the open dialog. */
  dialog(accept: boolean, options: Options<'page.dialog', 'accept'> = {}): Promise<wire.Outcome> {
    return this.#act('page.dialog', { ...options, accept });
  }

  /** Waits for one condition, and throws `ActionError` when time runs out. */
  wait(condition: Options<'page.wait'> = {}): Promise<wire.Outcome> {
    return this.#act('page.wait', condition);
  }

  /** Waits for a named condition, which `webskiff verify` counts, and throws if it does not hold. */
  checkpoint(name: string, condition: Options<'page.checkpoint', 'name'>): Promise<wire.Outcome> {
    return this.#act('page.checkpoint', { ...condition, name });
  }

  /** Writes what this tab and its popups have done as a program. */
  script(options: Options<'browser.script'> = {}): Promise<wire.Program> {
    return this.#call('browser.script', options);
  }

  back(options: Options<'page.back'> = {}): Promise<wire.Outcome> {
    return this.#act('page.back', options);
  }

  forward(options: Options<'page.forward'> = {}): Promise<wire.Outcome> {
    return this.#act('page.forward', options);
  }

  /** Reloads the page. This also revives one that crashed or hangs. */
  reload(options: Options<'page.reload'> = {}): Promise<wire.Outcome> {
    return this.#act('page.reload', options);
  }

  /** Runs an expression in the page, and returns its value as JSON gives it. */
  async eval<T = unknown>(script: string, options: Options<'page.eval', 'script'> = {}): Promise<T> {
    return (await this.#call('page.eval', { ...options, script })).value as T;
  }

  /** Saves a screenshot to `path`, or else returns it as base64 `data`. */
  screenshot(options: Options<'page.screenshot'> = {}): Promise<wire.File> {
    return this.#call('page.screenshot', options);
  }

  /** Saves a PDF to `path`, or else returns it as base64 `data`. */
  pdf(options: Options<'page.pdf'> = {}): Promise<wire.File> {
    return this.#call('page.pdf', options);
  }

  /** Lists cookies, after clearing or setting some if asked. */
  async cookies(options: Options<'page.cookies'> = {}): Promise<wire.Cookie[]> {
    return (await this.#call('page.cookies', options)).cookies;
  }

  /** Exports cookies, local storage and, if asked, IndexedDB, for the `storageState` of `Webskiff.open` or of Playwright. */
  storageState(options: Options<'page.storageState'> = {}): Promise<wire.StorageState> {
    return this.#call('page.storageState', options);
  }

  /** Lists requests, or gives one with its headers and bodies. */
  network(options: Options<'page.network'> = {}): Promise<wire.Network> {
    return this.#call('page.network', options);
  }

  /** Answers, fails or delays the requests whose address ends as `url` does. With no `url`, lists the rules. */
  route(url?: string, options: Options<'page.route', 'url'> = {}): Promise<wire.Routes> {
    return this.#call('page.route', { ...options, url });
  }

  /** Changes the device, colour scheme, time zone, position, permissions or network, or turns passkeys on. */
  emulate(options: Options<'page.emulate'> = {}): Promise<wire.Emulated> {
    return this.#call('page.emulate', options);
  }

  /** Says what overflows sideways, and which controls are cut off or covered. */
  layout(options: Options<'page.layout'> = {}): Promise<wire.Layout> {
    return this.#call('page.layout', options);
  }

  /** Lists the files that this tab has saved, or is saving. */
  async downloads(options: Options<'page.downloads'> = {}): Promise<wire.Download[]> {
    return (await this.#call('page.downloads', options)).downloads;
  }

  resize(options: Options<'browser.resize'>): Promise<wire.Size> {
    return this.#call('browser.resize', options);
  }

  /** Lets a person watch and take over, in a window or at the result's `liveUrl`. */
  show(options: Options<'browser.show'> = {}): Promise<wire.Showing> {
    return this.#call('browser.show', options);
  }

  hide(options: Options<'browser.hide'> = {}): Promise<wire.Place> {
    return this.#call('browser.hide', options);
  }

  /** Closes this tab. */
  async close(options: Abortable = {}): Promise<void> {
    await this.#call('browser.remove', options);
  }

  #call<M extends PageMethod>(method: M, { signal, ...params }: Options<M>): Promise<wire.Methods[M]['result']> {
    return this.#connection.call(method, { ...params, browser: this.id } as wire.Methods[M]['params'], signal);
  }

  async #act<M extends PageMethod>(method: M, options: Options<M>): Promise<wire.Outcome> {
    const outcome = (await this.#call(method, options)) as wire.Outcome;
    if (!outcome.ok) throw new ActionError(outcome);
    return outcome;
  }
}
