// What the WKWebView engine asks of the main frame, in the isolated world.

declare const navigation: { canGoBack: boolean; canGoForward: boolean } | undefined;

const world = globalThis as { webskiffScroll?: ScrollToOptions };

export function saveScroll(): void {
  world.webskiffScroll = { left: scrollX, top: scrollY, behavior: 'instant' };
}

export function restoreScroll(): void {
  if (world.webskiffScroll) scrollTo(world.webskiffScroll);
}

/** A WebKit that hides a script's entries from the host's list has the Navigation API, which shows them. */
export function travel(step: number, isListed: boolean): 'moved' | 'stayed' {
  const isKnown = typeof navigation === 'object' && (step < 0 ? navigation.canGoBack : navigation.canGoForward);
  if (!isListed && !isKnown) return 'stayed';
  history.go(step);
  return 'moved';
}
