// What an extension's scripted input needs of the page script, which alone knows the closed shadow roots.

export { noteForCaller as note } from './act/signals.ts';
export { closest, composedChildren, elementAt, focusedElement, lineage } from './measure/dom.ts';
export { isFrame, tokenOf } from './measure/frames.ts';
