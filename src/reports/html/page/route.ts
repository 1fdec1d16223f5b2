import { useEffect, useState } from 'preact/hooks';

export const VIEW_NAMES = ['findings', 'tests', 'requirements', 'folders', 'source'] as const;
export type ViewName = (typeof VIEW_NAMES)[number];

/** All that a link says, as in `#source=src/cart.ts&mutant=k3f9a&q=cart`. */
export interface Route {
  view: ViewName;
  id?: string;
  /** The words searched for. */
  q?: string;
  /** The one kind of row that is listed. */
  kind?: string;
  mutant?: string;
  line?: string;
}

/** Safari refuses an address that changes as fast as a held key repeats. */
const SETTLE_MILLISECONDS = 150;

export function href({ view, id, ...rest }: Route): string {
  const pairs = Object.entries(rest).filter((pair): pair is [string, string] => Boolean(pair[1]));
  const text = String(new URLSearchParams([[view, id ?? ''], ...pairs]));
  return `#${text.replaceAll('%2F', '/').replace(/^(\w+)=(?=&|$)/, '$1')}`;
}

function present(): Route {
  const given = new URLSearchParams(location.hash.slice(1));
  const view = VIEW_NAMES.find((name) => given.has(name)) ?? 'findings';
  const [id, q, kind, mutant, line] = [view, 'q', 'kind', 'mutant', 'line'].map((name) => given.get(name) || undefined);
  return { view, id, q, kind, mutant, line };
}

/** The route, and a way to move that leaves no step in the history. Following a link leaves one. */
export function useRoute(): [Route, (change: (route: Route) => Route) => void] {
  const [route, setRoute] = useState(present);
  useEffect(() => {
    const follow = () => setRoute(present());
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  useEffect(() => {
    const from = location.hash;
    const timer = setTimeout(() => location.hash === from && record(route), SETTLE_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [route]);
  return [route, setRoute];
}

export const record = (route: Route) => history.replaceState(null, '', href(route));
