import { callerFile } from '../../probe/callers.ts';
import { guardPage, type Page } from '../../probe/dom.ts';
import type { Surroundings } from '../../probe/surroundings.ts';

const OWN_FILES = new URL('../..', import.meta.url).href;

export interface Window extends Page {
  setTimeout(callback: () => void): number;
  clearTimeout(id: number): void;
  clearInterval(id: number): void;
}

/**
 * `staysLoaded` says whether the code of a file is spared from being evaluated again.
 * Returns a function that ends the page's timers, as closing it would.
 */
export function guardWindow(
  window: Window,
  surroundings: Surroundings,
  staysLoaded: (file: string) => boolean,
): () => void {
  const isRenewedCall = () => !staysLoaded(callerFile(OWN_FILES) ?? '');
  guardPage(window, surroundings, isRenewedCall);

  // Jest gives the window methods of its own, which count the listeners for errors.
  const { addEventListener, removeEventListener } = window;
  const added: Parameters<EventTarget['addEventListener']>[] = [];
  window.addEventListener = (...listening) => {
    if (isRenewedCall()) added.push(listening);
    addEventListener.apply(window, listening);
  };
  window.removeEventListener = (...listening) => {
    const index = added.findIndex(([type, listener]) => type === listening[0] && listener === listening[1]);
    if (index !== -1) added.splice(index, 1);
    removeEventListener.apply(window, listening);
  };
  surroundings.onRestore(() => {
    for (const listening of added.splice(0)) removeEventListener.apply(window, listening);
    return true;
  });

  const { setTimeout, clearTimeout, clearInterval } = window;
  let id = 0;
  return () => {
    // A page numbers its timers in order.
    for (const last = setTimeout(() => {}); id <= last; id++) {
      clearTimeout(id);
      clearInterval(id);
    }
  };
}
