/** One open tab of a tool, at 1280x720. */
interface Contender {
  open(url: string): Promise<unknown>;
  /** Reads the whole page, in the form that the tool gives to a model. */
  outline(): Promise<string>;
  /** Opens another tab, if the tool has a kind whose loads answer with a first look. */
  briefTab?(url: string): Promise<{ open(url: string): Promise<{ brief?: string }> }>;
  /** Clicks a control that this outline shows, and returns what tells a model of the effect. */
  click(outline: string, role: 'button' | 'tab', name: string): Promise<string>;
  /** Saves the viewport as a PNG. */
  screenshot(path: string): Promise<unknown>;
  close(): Promise<unknown>;
}

// The peers are installed only by `make bench`, so the type check goes without their declarations.
declare module 'playwright-core';
// biome-ignore lint/suspicious/noExplicitAny: as above
declare const Bun: any;
