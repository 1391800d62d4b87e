// These live in the isolated world, where no page can see them.
declare var webskiffSend: (message: string) => void;
declare var webskiffReceive: ((message: string) => Promise<string>) | undefined;
declare var webskiffBridge: (() => void) | undefined;
declare var webskiffListen: (() => void) | undefined;
declare var webskiffFrame: string;
/** Keys come in a run, and the engine waits only for the last. */
declare var webskiffIsInRun: boolean | undefined;
/** Tells the host of this document again. */
declare var webskiffAnnounce: (() => void) | undefined;
/** The input events that an extension has made, where no real ones can be sent. */
declare var webskiffMade: WeakSet<Event> | undefined;
/** What that input needs of the page script. */
declare var webskiffTree: typeof import('./page/tree.ts');
