/** True of what a person or the engine did, and false of the events that a page makes up. */
export const isInput = (event: Event): boolean => event.isTrusted || globalThis.webskiffMade?.has(event) === true;
