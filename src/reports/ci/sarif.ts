import path from 'node:path';
import { count } from '../figures.ts';
import { clip } from '../text.ts';
import { type Bulletin, type Entry, type Rule, RULES } from './bulletin.ts';
import { fenced, withCode } from './markdown.ts';

export interface SarifContext {
  version: string;
  /** The way from the top of the repository to the project. Code scanning knows files by their paths from the top. */
  folder: string;
}

/** GitHub rejects a run with more. */
const MOST_RESULTS = 25_000;
const LONGEST_MESSAGE = 4000;

/** In a SARIF message `{0}` is a placeholder, and `[text](target)` a link. */
const withoutPlaceholders = (text: string) => text.replace(/[{}]/g, '$&$&');
const plainMessage = (text: string) => ({
  text: withoutPlaceholders(clip(text, LONGEST_MESSAGE)).replace(/(\\*)\](?=\()/g, String.raw`$1$1\]`),
});

function resultOf({ rule, level, file, line = 1, identity, message, details }: Entry, rules: Rule[], folder: string) {
  const uri = path.posix.join(folder, file).split('/').map(encodeURIComponent).join('/');
  const markdown = [`redcheck: ${withCode(message)}`, ...(details.length > 0 ? [fenced(details, 'diff')] : [])];
  return {
    ruleId: rule,
    ruleIndex: rules.indexOf(rule),
    level,
    message: {
      ...plainMessage([message, ...details].join('\n')),
      markdown: withoutPlaceholders(markdown.join('\n\n')),
    },
    locations: [
      { physicalLocation: { artifactLocation: { uri, uriBaseId: '%SRCROOT%' }, region: { startLine: line } } },
    ],
    partialFingerprints: { 'redcheck/v1': identity },
  };
}

function descriptorOf(id: Rule) {
  const [title, help] = RULES[id];
  return { id, shortDescription: { text: title }, fullDescription: { text: help }, help: { text: help } };
}

/** A log in SARIF 2.1.0. */
export function sarifReport({ command, verdict, headline, entries, notices }: Bulletin, context: SarifContext): object {
  const shown = entries.slice(0, MOST_RESULTS);
  const hidden = entries.length - shown.length;
  const rules = Object.keys(RULES) as Rule[];
  const notes = [
    ...notices.map(({ message, remedy }) => (remedy ? `${message}\n${remedy}` : message)),
    ...(hidden > 0 ? [`Left out the ${count(hidden, 'least pressing result')}.`] : []),
  ];
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'redcheck', semanticVersion: context.version, rules: rules.map(descriptorOf) } },
        // Code scanning closes the alerts that a later upload of the same category lacks.
        automationDetails: { id: `${path.posix.join('redcheck', context.folder, command)}/` },
        invocations: [
          {
            executionSuccessful: verdict !== 'UNJUDGED',
            toolExecutionNotifications: notes.map((note) => ({ level: 'note', message: plainMessage(note) })),
          },
        ],
        results: shown.map((entry) => resultOf(entry, rules, context.folder)),
        properties: { verdict, headline },
      },
    ],
  };
}
