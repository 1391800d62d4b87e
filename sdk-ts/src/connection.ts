import { AbortError, ProcessExitedError, RpcError } from './errors.js';
import type { Channel, Listener } from './link.js';
import type { Methods } from './protocol.gen.js';

const MAX_LINE_BYTES = 64 << 20;

interface Message {
  id?: number | string;
  result?: unknown;
  error?: ConstructorParameters<typeof RpcError>[0];
  method?: string;
  params?: { request?: number };
}

/** Answers what the server asks or tells while a call is pending. */
export type Callbacks = (method: string, params: never) => unknown;

interface Pending {
  resolve(result: unknown): void;
  reject(error: Error): void;
  callbacks?: Callbacks;
}

/** JSON-RPC with a server, which keeps Node running only while a call is pending. */
export class Connection {
  readonly #channel: Channel;
  readonly #pending = new Map<unknown, Pending>();
  readonly #exited: Promise<void>;
  #lastId = 0;
  #isClosing = false;
  #ended: ProcessExitedError | undefined;

  constructor(open: (listener: Listener) => Channel) {
    let exited: () => void;
    this.#exited = new Promise((resolve) => {
      exited = resolve;
    });
    this.#channel = open({
      receive: (line) => this.#receive(line),
      end: (error) => {
        this.#ended ??= error;
        for (const call of this.#pending.values()) call.reject(error);
        exited();
      },
    });
    this.#keepNodeAlive();
  }

  get pid(): number | undefined {
    return this.#channel.pid;
  }

  async call<M extends keyof Methods>(
    method: M,
    params: Methods[M]['params'],
    signal?: AbortSignal,
    callbacks?: Callbacks,
  ): Promise<Methods[M]['result']> {
    if (signal?.aborted) throw new AbortError(signal.reason);
    if (this.#ended) throw this.#ended;
    const id = ++this.#lastId;
    const onAbort = (): void => {
      this.#send({ method: '$/cancelRequest', params: { id } });
      this.#pending.get(id)?.reject(new AbortError(signal?.reason));
    };
    try {
      signal?.addEventListener('abort', onAbort);
      return (await new Promise((resolve, reject) => {
        this.#pending.set(id, { resolve, reject, callbacks });
        this.#keepNodeAlive();
        this.#send({ id, method, params });
      })) as Methods[M]['result'];
    } catch (error) {
      // It was made as the reply came, with a stack that names none of the caller's lines.
      if (error instanceof RpcError) Error.captureStackTrace(error);
      throw error;
    } finally {
      signal?.removeEventListener('abort', onAbort);
      this.#pending.delete(id);
      this.#keepNodeAlive();
    }
  }

  async close(): Promise<void> {
    if (!this.#ended) {
      this.#ended = new ProcessExitedError('was closed');
      for (const id of this.#pending.keys()) this.#send({ method: '$/cancelRequest', params: { id } });
      this.#isClosing = true;
      this.#keepNodeAlive();
      this.#channel.hangUp();
    }
    await this.#exited;
  }

  #send(message: object): void {
    const line = JSON.stringify({ jsonrpc: '2.0', ...message });
    // The server cannot read such a line's id, so its refusal would reach no caller.
    if (Buffer.byteLength(line) > MAX_LINE_BYTES) {
      throw new RpcError({ code: -32600, message: 'a message holds at most 64 MiB', data: { kind: 'too_large' } });
    }
    if (!this.#isClosing) this.#channel.send(line);
  }

  #receive(line: string): boolean {
    let message: Message | null;
    try {
      message = JSON.parse(line);
    } catch {
      return false;
    }
    const call = this.#pending.get(message?.id);
    if (message?.method) void this.#answer(message.method, message);
    else if (message?.error) call?.reject(new RpcError(message.error));
    else call?.resolve(message?.result);
    return true;
  }

  async #answer(method: string, { id, params }: Message): Promise<void> {
    try {
      const result = await this.#pending.get(params?.request)?.callbacks?.(method, params as never);
      if (id !== undefined) this.#send({ id, result: result ?? null });
    } catch (error) {
      const message = error instanceof Error ? error.message : String(error);
      if (id !== undefined) this.#send({ id, error: { code: -32000, message } });
    }
  }

  #keepNodeAlive(): void {
    for (const handle of this.#channel.handles.filter(({ destroyed }) => !destroyed)) {
      if (this.#pending.size > 0 || this.#isClosing) handle.ref?.();
      else handle.unref?.();
    }
  }
}
