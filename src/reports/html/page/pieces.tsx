import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import type { TestName } from '../../../model/result.ts';
import { number } from '../../figures.ts';
import type { PageCause, Tone } from '../data.ts';
import { Icon } from './icon.tsx';
import { href } from './route.ts';
import { sources, tests } from './store.ts';
import { capitalised, placeName } from './words.ts';

type Children = { children: ComponentChildren };

const COPIED_MILLISECONDS = 1200;

export const TEST_TONES = { hollow: 'bad', weak: 'warn', proven: 'good', unjudged: 'plain' } as const;

const IN_BACKTICKS = /(?<=^|[\s(])`(.+?)`(?=$|[\s.,;:)])/;

function anyOf(texts: string[]): RegExp {
  const longestFirst = texts.toSorted((a, b) => b.length - a.length);
  return new RegExp(`(${longestFirst.map((text) => text.replaceAll(/[^\w\s]/g, '\\$&')).join('|')})`);
}

/** One of redcheck's sentences. The code in it is the given calls or else what is in backticks, which may nest. */
export function Prose({ text, calls = [] }: { text: string; calls?: string[] }) {
  const pieces = text.split(calls.length > 0 ? anyOf(calls) : IN_BACKTICKS);
  return <>{pieces.map((piece, index) => (index % 2 ? <code key={index}>{piece}</code> : piece))}</>;
}

export function Badge({ tone, children }: { tone: Tone } & Children) {
  return <span class={`badge ${tone}`}>{typeof children === 'string' ? capitalised(children) : children}</span>;
}

export function Brief({
  tone,
  kind,
  title,
  note,
}: {
  tone: Tone;
  kind: string;
  title: ComponentChildren;
  note: string;
}) {
  return (
    <>
      <div class="row-title" title={typeof title === 'string' ? title : undefined}>
        {title}
      </div>
      <div class="row-note">
        <span class={`kind ${tone}`}>
          <i class="dot" />
          {capitalised(kind)}
        </span>
        <span class="path">
          <bdi>{note}</bdi>
        </span>
      </div>
    </>
  );
}

export function Heading({ badges, children }: { badges: ComponentChildren } & Children) {
  return (
    <header>
      <div class="badges">{badges}</div>
      <h1>{children}</h1>
    </header>
  );
}

export function Section({ title, children }: { title: string } & Children) {
  return (
    <section>
      <h2>{title}</h2>
      {children}
    </section>
  );
}

export function Next({ text, calls }: { text: string | undefined; calls?: string[] }) {
  return text ? (
    <aside class="next">
      <b>Next step</b>
      <Prose text={text} calls={calls} />
    </aside>
  ) : null;
}

export function Cause({ cause: { why, next, calls } }: { cause: PageCause }) {
  return (
    <>
      <p>
        <Prose text={why} calls={calls} />
      </p>
      <Next text={next} calls={calls} />
    </>
  );
}

/** A link if the page has the file's source. The first one with `isOrigin` is where the key `o` leads. */
export function Place(props: { file: string; line?: number; mutant?: string; isOrigin?: boolean }) {
  const { file, line, mutant, isOrigin } = props;
  if (!sources.has(file)) return <span class="place">{placeName(props)}</span>;
  const link = href({ view: 'source', id: file, mutant, line: line?.toString() });
  return (
    <a class={isOrigin ? 'place origin' : 'place'} href={link}>
      {placeName(props)}
    </a>
  );
}

export function TestList({ names, total = names.length }: { names: TestName[]; total?: number }) {
  return (
    <ul class="items">
      {names.map((name, index) => {
        const judged = tests.get(`${name.file} > ${name.name}`);
        return (
          <li key={index}>
            {judged ? <a href={href({ view: 'tests', id: judged.id })}>{name.name}</a> : <span>{name.name}</span>}
            {judged && <Badge tone={TEST_TONES[judged.verdict]}>{judged.verdict}</Badge>}
            <span class="place">{placeName(name)}</span>
          </li>
        );
      })}
      {total > names.length && <li class="quiet">and {number(total - names.length)} more</li>}
    </ul>
  );
}

export function CopyButton(props: { class?: string; icon: 'link' | 'copy'; label: string; text: string }) {
  const [isDone, setDone] = useState(false);
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(props.text);
    } catch {
      // A page from plain HTTP or in a frame has no clipboard.
      return void prompt('Copy this:', props.text);
    }
    setDone(true);
    setTimeout(() => setDone(false), COPIED_MILLISECONDS);
  }
  const label = isDone ? 'Copied' : props.label;
  return (
    <button class={`tool ${props.class ?? ''}`} aria-label={label} title={label} onClick={copy}>
      <Icon name={isDone ? 'done' : props.icon} />
    </button>
  );
}

export function Command({ line }: { line: string }) {
  return (
    <div class="command">
      <code>{line}</code>
      <CopyButton icon="copy" label="Copy the command" text={line} />
    </div>
  );
}

/** Amounts side by side, as shares of their sum. */
export function Bar({ shares }: { shares: [amount: number, tone: string, label: string][] }) {
  const shown = shares.filter(([amount]) => amount > 0);
  const label = shown.map(([amount, , name]) => `${number(amount)} ${name}`).join(', ');
  return (
    <div class="bar" role="img" aria-label={label} title={label}>
      {shown.map(([amount, tone, name]) => (
        <i key={name} class={tone} style={{ flexGrow: amount }} />
      ))}
    </div>
  );
}
