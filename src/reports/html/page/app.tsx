import { useMemo, useState } from 'preact/hooks';
import { number } from '../../figures.ts';
import { Browser } from './browser.tsx';
import { findingsView } from './findings.tsx';
import { foldersView } from './folders.tsx';
import { Icon } from './icon.tsx';
import { KeysDialog, showKeys, useKeys } from './keys.tsx';
import { Overview } from './overview.tsx';
import { requirementsView } from './requirements.tsx';
import { href, record, useRoute, VIEW_NAMES, type ViewName } from './route.ts';
import { sourceView } from './source.tsx';
import { page } from './store.ts';
import { testsView } from './tests.tsx';
import { toggleTheme } from './theme.ts';
import { search, type Move, type View } from './view.ts';
import { when } from './words.ts';

const VIEWS: Record<ViewName, View> = {
  findings: findingsView,
  tests: testsView,
  requirements: requirementsView,
  folders: foldersView,
  source: sourceView,
};

const element = <Kind extends HTMLElement>(selector: string) => document.querySelector<Kind>(selector);

export function App() {
  const [route, setRoute] = useRoute();
  const { view, q } = route;
  const move: Move = (change) => setRoute((now) => ({ ...now, ...change }));
  const found = useMemo(() => new Map(VIEW_NAMES.map((name) => [name, search(VIEWS[name].rows, q)])), [q]);

  function follow(link: string): void {
    record(route);
    location.hash = link;
  }
  useKeys({
    ...Object.fromEntries(VIEW_NAMES.map((name, index) => [index + 1, () => follow(href({ view: name, q }))])),
    '/': () => element<HTMLInputElement>('[type=search]')!.select(),
    '?': showKeys,
    t: toggleTheme,
    c: () => element('.copy-link')?.click(),
    o: () => element('.detail a.origin')?.click(),
  });

  return (
    <>
      <header class="top">
        <a class="brand" href="#findings" title={`redcheck ${page.version}, ${when(page.time)}`}>
          <Icon name="logo" />
          <b>redcheck</b>
          <span>{page.project}</span>
        </a>
        <nav aria-label="Views">
          {VIEW_NAMES.map((name) => (
            <a key={name} href={href({ view: name, q })} aria-current={name === view ? 'page' : undefined}>
              {VIEWS[name].label}
              {VIEWS[name].rows.length > 0 && (
                <span class="count">{number(found.get(name)!.filter(({ isAside }) => !isAside).length)}</span>
              )}
            </a>
          ))}
        </nav>
        <Search
          text={q}
          onChange={(text) => move({ q: text, id: undefined, kind: undefined, mutant: undefined, line: undefined })}
        />
        <button class="tool" aria-label="Light or dark" title="Light or dark (t)" onClick={toggleTheme}>
          <Icon name="theme" />
        </button>
        <button class="tool" aria-label="Keys" title="Keys (?)" onClick={showKeys}>
          <Icon name="keys" />
        </button>
      </header>
      {view === 'findings' && <Overview />}
      <Browser key={view} view={VIEWS[view]} found={found.get(view)!} route={route} move={move} />
      <KeysDialog />
    </>
  );
}

function Search({ text = '', onChange }: { text?: string; onChange(text: string): void }) {
  const [hasFocus, setFocus] = useState(false);
  function press(event: KeyboardEvent & { currentTarget: HTMLInputElement }): void {
    if (!['Enter', 'ArrowDown', 'Escape'].includes(event.key)) return;
    event.preventDefault();
    if (event.key === 'Escape') onChange('');
    event.currentTarget.blur();
    element('[role=listbox]')?.focus();
  }
  return (
    <label class="search">
      <Icon name="search" />
      <input
        type="search"
        aria-label="Search"
        placeholder="Search"
        spellcheck={false}
        value={text}
        onInput={({ currentTarget }) => onChange(currentTarget.value)}
        onKeyDown={press}
        onFocus={() => setFocus(true)}
        onBlur={() => setFocus(false)}
      />
      {!hasFocus && <kbd>/</kbd>}
    </label>
  );
}
