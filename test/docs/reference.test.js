import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { programOf } from '../../src/cli/main.ts';
import { CHECKOUT } from '../app/little-project.js';
import { commandsIn, PAGES } from './manual.js';

const json = (file) => JSON.parse(fs.readFileSync(path.join(CHECKOUT, file), 'utf8'));
const { commands } = programOf(() => {});
const flagsOf = (command) => [
  ...command.options.flatMap(({ long, short }) => [long, short ?? []].flat()),
  ...command.commands.flatMap(flagsOf),
];
const flagsIn = (text) => text.match(/(?<![\w-])--?[a-z][\w-]*/g) ?? [];
const manual = PAGES.map(({ text }) => text).join('\n');

/** What is wrong on each page, as `page: fault`. */
const faults = (of) => PAGES.flatMap((page) => of(page).map((fault) => `${page.file}: ${fault}`));

test('every command line in the manual, in a sentence too, has only options that its command takes', () => {
  const linesOf = ({ spans, examples }) => [...spans, ...examples.map(({ code }) => code)].flatMap(commandsIn);
  expect(PAGES.flatMap(linesOf).length).toBeGreaterThan(50);
  const isWrong = (args) => {
    const command = commands.find((one) => one.name() === args[0]) ?? commands.find((one) => one.name() === 'run');
    const used = args.flatMap((word) => /^\[?(--?[a-z][\w-]*)/.exec(word)?.[1] ?? []);
    return used.some((flag) => ![...flagsOf(command), '--help', '--version'].includes(flag));
  };
  expect(
    faults((page) =>
      linesOf(page)
        .filter(isWrong)
        .map((args) => args.join(' ')),
    ),
  ).toEqual([]);
});

test('every option that a table of the manual lists exists', () => {
  const known = commands.flatMap(flagsOf);
  const listed = ({ firstCells }) => firstCells.filter((cell) => cell.startsWith('`-')).flatMap(flagsIn);
  expect(PAGES.flatMap(listed)).toContain('--break-at');
  expect(faults((page) => listed(page).filter((flag) => !known.includes(flag)))).toEqual([]);
});

test('every command, option and configuration key is in the manual', () => {
  const flags = new Set(flagsIn(manual));
  const options = commands.flatMap(flagsOf).filter((flag) => flag.startsWith('--'));
  const names = [...commands.map((command) => command.name()), ...Object.keys(json('config.schema.json').properties)];
  const isNamed = (name) => new RegExp(`[\`"](redcheck )?${name.replace('$', '\\$')}\\b`).test(manual);
  expect([...options.filter((flag) => !flags.has(flag)), ...names.filter((name) => !isNamed(name))]).toEqual([]);
});

test("the npm scripts of the README and the benchmarks are this package's", () => {
  const { scripts } = json('package.json');
  const named = ({ text }) => Array.from(text.matchAll(/npm run ([\w:-]+)/g), ([, name]) => name);
  const own = PAGES.filter(({ file }) => /README|benchmarks/.test(file)).flatMap(named);
  expect(own).toContain('demo');
  expect(own.filter((name) => !scripts[name])).toEqual([]);
});

test('every link within the manual leads to a file and a heading', () => {
  const slug = (heading) =>
    heading
      .toLowerCase()
      .replaceAll(/[^\w -]/g, '')
      .replaceAll(' ', '-');
  const isBroken = (link, from) => {
    const [name, anchor] = link.split('#');
    const file = name ? path.posix.join(from, '..', name) : from;
    if (!anchor) return !fs.existsSync(path.join(CHECKOUT, file));
    return !PAGES.find((page) => page.file === file)
      ?.headings.map(slug)
      .includes(anchor);
  };
  expect(faults(({ file, links }) => links.filter((link) => !/^\w+:/.test(link) && isBroken(link, file)))).toEqual([]);
});
