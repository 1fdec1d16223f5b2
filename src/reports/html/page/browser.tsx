import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { number } from '../../figures.ts';
import { useKeys } from './keys.tsx';
import { Advice } from './overview.tsx';
import { CopyButton, Prose } from './pieces.tsx';
import { href, type Route } from './route.ts';
import { page } from './store.ts';
import type { Move, Row, View } from './view.ts';
import { capitalised } from './words.ts';

interface Props {
  view: View;
  /** The rows that match the search. */
  found: Row[];
  route: Route;
  move: Move;
}

const NOWHERE = { id: undefined, mutant: undefined, line: undefined };
/** Rows drawn beyond each edge, so that scrolling shows no blank. */
const SPARE_ROWS = 8;
const ROWS_PER_PAGE = 10;

export function Browser({ view, found, route, move }: Props) {
  const rows = useMemo(() => found.filter(({ kind }) => !route.kind || kind === route.kind), [found, route.kind]);
  const part = view.part && page.parts[view.part];
  const named = (id: string | undefined) => view.rows.find((row) => row.id === id);
  const chosen = route.id === undefined ? rows[0] : (named(route.id) ?? named(view.resolve?.(route.id)));

  if (view.rows.length === 0) {
    const text = part?.state === 'missing' ? part.advice! : view.whenEmpty;
    return (
      <main class="blank">
        <p>
          <Prose text={text} />
        </p>
      </main>
    );
  }
  return (
    <main>
      {part && <Advice part={part} />}
      <div class="panes" data-view={route.view}>
        <section class="master" aria-label={view.label}>
          {view.legend ?? <Filters rows={found} kind={route.kind} move={move} />}
          <List view={view} rows={rows} chosen={chosen} choose={(id) => move({ ...NOWHERE, id })} />
        </section>
        <article class="detail" key={chosen?.id} tabIndex={0} aria-label="Details">
          {chosen && (
            <CopyButton
              class="copy-link"
              icon="link"
              label="Copy a link (c)"
              text={new URL(href({ ...route, id: chosen.id, q: undefined, kind: undefined }), location.href).href}
            />
          )}
          {chosen?.detail(route, move) ?? (
            <p class="blank">
              {route.id === undefined
                ? 'Nothing here matches the search. The numbers at the top count the matches in each view.'
                : `This report does not have ${route.id}. It may have been fixed or renamed since the link was made.`}
            </p>
          )}
        </article>
      </div>
    </main>
  );
}

function Filters({ rows, kind, move }: { rows: Row[]; kind?: string; move: Move }) {
  const groups = useMemo(() => [...Map.groupBy(rows, (row) => row.kind)], [rows]);
  return (
    <div class="filters" role="group" aria-label="Kinds">
      <button aria-pressed={!kind} onClick={() => move({ kind: undefined })}>
        All
      </button>
      {groups.map(([name, { length, 0: first }]) => (
        <button
          key={name}
          aria-pressed={name === kind}
          onClick={() => move({ ...NOWHERE, kind: name === kind ? undefined : name })}
        >
          <i class={`dot ${first!.tone}`} />
          {capitalised(name)} <span class="count">{number(length)}</span>
        </button>
      ))}
    </div>
  );
}

/** Only the rows in sight are in the document, so its length costs nothing. */
function List({ view, rows, chosen, choose }: { view: View; rows: Row[]; chosen?: Row; choose(id: string): void }) {
  const { rowHeight } = view;
  const box = useRef<HTMLDivElement>(null);
  const [top, setTop] = useState(0);
  const index = chosen ? rows.indexOf(chosen) : -1;

  useLayoutEffect(() => {
    const list = box.current!;
    const wanted = Math.max(0, index) * rowHeight;
    list.scrollTop = Math.max(Math.min(list.scrollTop, wanted), wanted + rowHeight - list.clientHeight);
    setTop(list.scrollTop);
  }, [index, rows]);

  function step(by: number): void {
    const row = rows[Math.min(Math.max(index + by, 0), rows.length - 1)];
    if (row) choose(row.id);
  }
  useKeys({ j: () => step(1), k: () => step(-1) });
  function press(event: KeyboardEvent): void {
    const steps = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: ROWS_PER_PAGE,
      PageUp: -ROWS_PER_PAGE,
      Home: -Infinity,
      End: Infinity,
    };
    if (event.key === 'Enter') return document.querySelector<HTMLElement>('.detail')!.focus();
    if (!Object.hasOwn(steps, event.key)) return;
    event.preventDefault();
    step(steps[event.key as keyof typeof steps]);
  }

  const first = Math.max(0, Math.floor(top / rowHeight) - SPARE_ROWS);
  const inSight = rows.slice(
    first,
    first + Math.ceil(Math.max(innerHeight, screen.height) / rowHeight) + 2 * SPARE_ROWS,
  );
  return (
    <div
      class="list"
      ref={box}
      role="listbox"
      aria-label={view.label}
      tabIndex={0}
      aria-activedescendant={index < 0 ? undefined : `row-${index}`}
      onScroll={({ currentTarget }) => setTop(currentTarget.scrollTop)}
      onKeyDown={press}
    >
      <div style={{ height: `${rows.length * rowHeight}px`, paddingTop: `${first * rowHeight}px` }}>
        {inSight.map((row, offset) => (
          <div
            key={row.id}
            id={`row-${first + offset}`}
            class="row"
            role="option"
            aria-selected={row === chosen}
            aria-posinset={first + offset + 1}
            aria-setsize={rows.length}
            style={{ height: `${rowHeight}px` }}
            onClick={() => choose(row.id)}
          >
            {row.brief()}
          </div>
        ))}
      </div>
    </div>
  );
}
