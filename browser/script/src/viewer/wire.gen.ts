// Generated from browser/internal/live by `make generate`. Do not edit.

/** Answer settles a prompt. */
export interface Answer {
  prompt: string;
  accept?: boolean;
  /** Text is a prompt's answer, a picker's value or a password. */
  text?: string;
  username?: string;
  /** Index is the place of a choice in its menu. */
  index?: number;
  files?: File[];
}

export interface Choice {
  label: string;
  group?: string;
  selected?: boolean;
  disabled?: boolean;
}

export interface File {
  name: string;
  type: string;
  data: string;
}

/** Input is a message from the viewer. */
export interface Input {
  /** Viewer names one load of the page, and Serial counts its inputs. One that is sent again is obeyed once. */
  viewer?: string;
  serial?: number;
  kind: 'drawn' | 'answer' | 'move' | 'down' | 'up' | 'wheel' | 'swipe' | 'lift' | 'key' | 'text' | 'paste' | 'open' | 'travel' | 'front' | 'close' | 'fit' | 'take' | 'done';
  /** Tab is the one that the person saw, or chose. */
  tab?: string;
  /** X and Y are a point of the picture, or with fit its size. A swipe moves by the deltas to that point. */
  x?: number;
  y?: number;
  deltaX?: number;
  deltaY?: number;
  button?: string;
  clicks?: number;
  modifiers?: number;
  /** Text is a chord, text to insert or an address. */
  text?: string;
  /** Step is -1 for back, 1 for forward and 0 to reload. */
  step?: number;
  answer?: Answer;
}

/** News is a message to the viewer. An empty one says that the server is still there. */
export interface News {
  status?: Status;
  /** Steps are those that are new, or have changed. */
  steps?: Step[];
  picture?: Picture;
  /** Received is the serial of an input that has arrived. */
  received?: number;
  /** Farewell says why the view has ended for good. */
  farewell?: string;
}

/** Notice is the latest thing that the person is told in passing. */
export interface Notice {
  serial: number;
  text: string;
  /** Copied says that the text is for the person's clipboard. */
  copied?: boolean;
}

export interface Picker {
  type: string;
  label: string;
  area?: Rect;
  choices?: Choice[];
  value?: string;
  min?: string;
  max?: string;
  step?: string;
}

/** Picture is a tab's viewport. */
export interface Picture {
  tab: string;
  png: string;
}

/** Prompt is a question that a browser would put in a window of its own. */
export interface Prompt {
  /** ID is what an answer must name, so that it can never settle the next prompt. */
  id: string;
  kind: 'alert' | 'confirm' | 'prompt' | 'beforeunload' | 'login' | 'files' | 'picker';
  /** From is the origin that asks. */
  from: string;
  message?: string;
  default?: string;
  /** Multiple and MaxBytes say what files may be chosen. */
  multiple?: boolean;
  maxBytes?: number;
  picker?: Picker;
}

export interface Rect {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** Status is what the viewer shows around the picture. */
export interface Status {
  tabs: Tab[];
  /** Front is the id of the tab that is pictured. */
  front: string;
  loading?: boolean;
  /** Trouble is why the front tab has no page, or not the one that was asked for. */
  trouble?: string;
  /** TakenOver says that the agent's actions are refused. Request is what it has asked of the person. */
  takenOver?: boolean;
  request?: string;
  /** Fitted says that the page has the size of the person's screen. */
  fitted?: boolean;
  prompt?: Prompt;
  notice?: Notice;
}

/** Step is one call of the agent's, or a change of hands. */
export interface Step {
  serial: number;
  /** Time is in Unix milliseconds. */
  time: number;
  tab: string;
  verb: string;
  target?: string;
  /** Detail is the text, key or address that was given. */
  detail?: string;
  state: 'running' | 'done' | 'unchanged' | 'pending' | 'refused' | 'failed' | 'read' | 'person';
  /** Outcome is what came of it, in a few lines. */
  outcome?: string;
  /** Area is where its target was. */
  area?: Rect;
}

/** Tab is one of the strip. */
export interface Tab {
  id: string;
  title: string;
  url: string;
  /** Agents says that the agent's latest call was to this tab. */
  agents?: boolean;
  closable?: boolean;
}
