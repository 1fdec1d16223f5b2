import type { TestsResult } from '../checks/tests/findings.ts';
import { count } from './figures.ts';
import { releaseReport, verifyReport } from './requirements.ts';
import { testsReport } from './tests.ts';
import { diffLines, indent, type Display } from './text.ts';

export interface Repair {
  file: string;
  from: string;
  to: string;
}

export type DemoStep =
  | { step: 'suite'; passed: number; lines: number; branches: number }
  | { step: 'tests'; result: TestsResult }
  | { step: 'verify' | 'accept'; result: Parameters<typeof verifyReport>[0] }
  | { step: 'blocked' | 'ready'; result: Parameters<typeof releaseReport>[0] }
  | { step: 'repair'; repairs: Repair[] };

const SCRIPT: Record<DemoStep['step'], { title: string; command?: string }> = {
  suite: {
    title: "A parcel depot's code and tests had one author. All looks well.",
    command: 'node --test --experimental-test-coverage',
  },
  tests: { title: 'Can each test fail? redcheck breaks the code and watches.', command: 'redcheck tests' },
  verify: {
    title: 'Is each rule in requirements.yaml guarded, and does the code say what the rule says?',
    command: 'redcheck verify',
  },
  blocked: { title: 'May it be released?', command: 'redcheck release-check' },
  repair: { title: 'The repairs take their expected values from the rules, not from the code.' },
  accept: {
    title: 'Verify again, and write the controls that redcheck found into the ledger.',
    command: 'redcheck verify --accept',
  },
  ready: { title: 'May it be released now?', command: 'redcheck release-check' },
};

function bodyOf(step: DemoStep, display: Display): string {
  switch (step.step) {
    case 'suite':
      return `${count(step.passed, 'test')} pass. They cover ${step.lines}% of the lines and ${step.branches}% of the branches.`;
    case 'tests':
      return testsReport(step.result, display);
    case 'verify':
    case 'accept':
      return verifyReport(step.result, display);
    case 'blocked':
    case 'ready':
      return releaseReport(step.result, display);
    case 'repair':
      return step.repairs
        .flatMap(({ file, from, to }) => [
          display.colours.cyan(file),
          ...indent(diffLines({ removed: linesOf(from), added: linesOf(to) }, display, Infinity)),
        ])
        .join('\n');
  }
}

const linesOf = (text: string) => text.split('\n').map((line) => line.trim());

export function demoStepReport(step: DemoStep, display: Display): string {
  const { bold, dim } = display.colours;
  const { title, command } = SCRIPT[step.step];
  const body = bodyOf(step, { ...display, width: display.width - 3 })
    .trimEnd()
    .replace(/^(?=.)/gm, '   ');
  return `${bold(`${Object.keys(SCRIPT).indexOf(step.step) + 1}. ${title}`)}\n${command ? `   ${dim(`$ ${command}`)}\n` : ''}\n${body}\n\n`;
}

export function demoEnding(folder: string | undefined): string {
  const kept = folder ? `The project is in ${folder}.` : 'Add --keep to look around in the project afterwards.';
  return `Now run \`redcheck\` or \`redcheck tests\` in a project of your own: neither needs any configuration.\n${kept}\n`;
}
