import type { Surroundings } from './surroundings.ts';

interface PageNode extends EventTarget {
  childNodes: Iterable<PageNode>;
  attributes?: Iterable<{ name: string; value: string }>;
  replaceChildren?(...children: PageNode[]): void;
  removeAttribute(name: string): void;
  setAttribute(name: string, value: string): void;
}

/** The parts of a jsdom or happy-dom window that tests leave traces in. */
export interface Page extends EventTarget {
  document: PageNode & { cookie: string; activeElement: { blur?(): void } | null };
  location: { href: string };
  history: { state: unknown; replaceState(state: unknown, title: string, url: string): void };
  navigator: object;
  /** Only these can lead the page to another origin, or back. */
  happyDOM?: { setURL(url: string): void };
  jsdom?: { reconfigure(settings: { url: string }): void };
  /** Before Vitest 5 this is Node's own, which is missing unless it is given a file. */
  localStorage?: { clear(): void };
  sessionStorage: { clear(): void };
  customElements?: { define(...values: unknown[]): void };
  EventTarget: { prototype: EventTarget };
  getSelection?(): { removeAllRanges(): void } | null;
  requestAnimationFrame?(callback: () => void): number;
  cancelAnimationFrame(frame: number): void;
}

const PATCHED_PROTOTYPES =
  'Node Element HTMLElement Document Storage Range HTMLCanvasElement HTMLMediaElement SVGElement';

function describeTree(node: PageNode): () => void {
  const children = [...node.childNodes];
  const attributes = new Map([...(node.attributes ?? [])].map(({ name, value }) => [name, value]));
  const below = children.map(describeTree);
  return () => {
    const now = [...node.childNodes];
    if (now.length !== children.length || now.some((child, index) => child !== children[index])) {
      node.replaceChildren?.(...children);
    }
    for (const { name } of Array.from(node.attributes ?? [])) if (!attributes.has(name)) node.removeAttribute(name);
    for (const [name, value] of attributes) node.setAttribute(name, value);
    for (const restore of below) restore();
  };
}

/**
 * Puts a page back after each trial. It cannot simply be made anew, since dependencies that stay loaded hold on to
 * its document. `isProjectCall` says whether the running call comes from code that will be evaluated again.
 */
export function guardPage(page: Page, surroundings: Surroundings, isProjectCall: () => boolean): void {
  const { document, history, location } = page;
  const { href } = location;
  const restoreTree = describeTree(document);
  const undo: (() => void)[] = [];
  let permanent = false;

  // Dependencies remember that they are listening, so only the project's own listeners are removed.
  const { prototype } = page.EventTarget;
  const { addEventListener, removeEventListener } = prototype;
  prototype.addEventListener = function (this: EventTarget | undefined, ...values) {
    const target = this ?? page;
    const lasts = !('nodeName' in target) || ['#document', 'HTML', 'BODY'].includes(target.nodeName as string);
    if (lasts && isProjectCall()) undo.push(() => removeEventListener.apply(target, values));
    addEventListener.apply(target, values);
  };
  // The runner may have bound the window's own method already.
  if (Object.hasOwn(page, 'addEventListener')) {
    const listen = page.addEventListener.bind(page);
    page.addEventListener = (...values) => {
      if (isProjectCall()) undo.push(() => page.removeEventListener(...values));
      listen(...values);
    };
  }

  // The page counts its pending frames, and would never start its timer again if they were merely dropped.
  const { requestAnimationFrame, customElements } = page;
  if (requestAnimationFrame) {
    const request = (callback: () => void) => {
      const frame = requestAnimationFrame.call(page, callback);
      undo.push(() => page.cancelAnimationFrame(frame));
      return frame;
    };
    page.requestAnimationFrame = request;
  }
  if (customElements) {
    const { define } = customElements;
    customElements.define = (...values) => {
      permanent ||= isProjectCall();
      define.apply(customElements, values);
    };
  }

  for (const object of [page.navigator, history]) surroundings.guard(object);
  for (const name of PATCHED_PROTOTYPES.split(' ')) {
    const patched: { prototype: object } | undefined = Reflect.get(page, name);
    if (patched) surroundings.guard(patched.prototype);
  }
  // Libraries mark the document with symbols and private names as they set themselves up, and those must stay.
  const patches = () => Object.getOwnPropertyNames(document).filter((key) => key in Object.getPrototypeOf(document));
  const ownPatches = new Set(patches());

  surroundings.onRestore(() => {
    for (const step of undo.splice(0)) step();
    for (const key of patches()) if (!ownPatches.has(key) && !Reflect.deleteProperty(document, key)) permanent = true;
    document.activeElement?.blur?.();
    page.getSelection?.()?.removeAllRanges();
    restoreTree();
    if (location.href !== href) {
      page.happyDOM?.setURL(href);
      page.jsdom?.reconfigure({ url: href });
    }
    if (location.href !== href || history.state !== null) history.replaceState(null, '', href);
    if (href.startsWith('http')) for (const storage of [page.localStorage, page.sessionStorage]) storage?.clear();
    for (const cookie of document.cookie.split('; ')) if (cookie) document.cookie = `${cookie}; max-age=0; path=/`;
    return !permanent;
  });
}
