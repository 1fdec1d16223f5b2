import path from 'node:path';
import { globSync } from 'tinyglobby';
import { parse, type Command, type SyntaxNode, type Word as WordNode, type WordPart } from 'unbash';
import { cmdLine, fromCmd } from './cmd.ts';
import { quote } from './quote.ts';

export interface Word {
  /** What the program receives, if the word is no glob. */
  value: string;
  /** As written. */
  text: string;
  /** The shell replaces it with the files that match. */
  glob?: boolean;
}

/** Where a command starts. */
export interface Surroundings {
  /** Absolute. */
  folder: string;
  /** Variables that the script sets. */
  env: Record<string, string>;
}

export interface ShellCommand extends Surroundings {
  words: Word[];
  /** Only a shell can say what it runs, as with a loop or `$(...)`. Its words are good for their text alone. */
  opaque?: boolean;
}

const USES_CMD = process.platform === 'win32';

/** These name the real project or come from the package manager, so their values here are not the script's. */
const UNKNOWABLE_VARIABLE = /^(npm_|(PWD|INIT_CWD|HOME)$)/;

/** The commands that a script runs when all goes well, in order. Nothing is executed. */
export function commandsOf(given: string, surroundings: Surroundings): ShellCommand[] {
  const script = USES_CMD ? fromCmd(given) : given;
  const tree = parse(script);
  const opaque = (text: string, where: Surroundings): ShellCommand[] => [
    { ...where, words: [{ value: text, text }], opaque: true },
  ];

  function visit(node: SyntaxNode, shell: Surroundings): ShellCommand[] {
    switch (node.type) {
      case 'Script':
      case 'CompoundList':
        return node.commands.flatMap((child) => visit(child, shell));
      case 'Statement':
      case 'Redirected':
        return visit(node.command, shell);
      case 'AndOr':
        return node.commands
          .filter((_, index) => node.operators[index - 1] !== '||')
          .flatMap((child) => visit(child, shell));
      case 'Pipeline':
        // What follows a runner in a pipe only formats its output.
        return node.commands.slice(0, 1).flatMap((child) => visit(child, shell));
      case 'Subshell':
        return visit(node.body, { ...shell });
      case 'BraceGroup':
        return visit(node.body, shell);
      case 'Command':
        return simpleCommand(node, shell) ?? opaque(script.slice(node.pos, node.end), shell);
      default:
        return opaque(script.slice(node.pos, node.end), shell);
    }
  }

  return tree.errors?.length ? opaque(script, surroundings) : visit(tree, { ...surroundings });
}

/** Changes `shell` as `cd` and `export` would. Returns nothing for a command whose variables cannot be known. */
function simpleCommand(node: Command, shell: Surroundings): ShellCommand[] | undefined {
  const env = { ...shell.env };
  const exports = node.name?.value === 'export';
  for (const item of exports ? node.args : node.prefix) {
    if (item.type !== 'Assignment') continue;
    const value = item.value.type === 'Word' ? expand(item.value, env) : undefined;
    if (value === undefined) return undefined;
    env[item.name] = value;
  }
  if (exports || !node.name) {
    shell.env = env;
    return [];
  }

  const words: Word[] = [];
  let opaque = false;
  for (const word of [node.name, ...node.args]) {
    const value = word.type === 'Word' ? expand(word, shell.env) : word.text;
    opaque ||= value === undefined;
    if (value === '' && word.text.startsWith('$')) continue;
    words.push({ value: value ?? word.text, text: word.text, glob: !USES_CMD && word.type === 'Word' && isGlob(word) });
  }
  if (node.name.value !== 'cd' || opaque) return [{ folder: shell.folder, env, words, opaque }];
  shell.folder = path.resolve(shell.folder, words[1]?.value ?? '');
  return [];
}

/** A POSIX shell knows no braces or extended globs, so a word that has them reaches the runner as it is. */
function isGlob({ parts = [] }: WordNode): boolean {
  return parts.some(({ type }) => type === 'Glob') && !parts.some(({ type }) => /^(Brace|Extended)/.test(type));
}

function expand(word: WordNode, env: Record<string, string>): string | undefined {
  const variable = (name: string) =>
    UNKNOWABLE_VARIABLE.test(name) ? undefined : (env[name] ?? process.env[name] ?? '');

  function join(parts: readonly WordPart[]): string | undefined {
    const values = parts.map(valueOf);
    return values.includes(undefined) ? undefined : values.join('');
  }

  function valueOf(part: WordPart): string | undefined {
    switch (part.type) {
      case 'DoubleQuoted':
        return join(part.parts);
      case 'SimpleExpansion':
        return variable(part.text.slice(1));
      case 'ParameterExpansion': {
        const { operation, parameter, prefix } = part;
        if (!operation) return prefix ? undefined : variable(parameter);
        if (operation.type !== 'Default' || !operation.operator.endsWith('-')) return undefined;
        return variable(parameter) === '' ? expand(operation.operand, env) : variable(parameter);
      }
      case 'BraceExpansion':
      case 'ExtendedGlob':
        return part.text;
      default:
        return 'value' in part ? part.value : undefined;
    }
  }

  return word.parts ? join(word.parts) : word.value;
}

/** The arguments that a program receives. As in `sh`, `**` is one level deep and a glob with no match stays. */
export function argumentsOf(words: Word[], folder: string): string[] {
  return words.flatMap(({ value, glob }) => {
    if (!glob || value.startsWith('-')) return [value];
    const matches = globSync(value.replaceAll(/\*+/g, '*'), {
      cwd: folder,
      onlyFiles: false,
      expandDirectories: false,
    });
    return matches.length > 0 ? matches.map((match) => match.replace(/\/$/, '')).sort() : [value];
  });
}

/** A line that runs the command from `folder`, and can be joined to others with `&&`. */
export function shellLine(command: ShellCommand, folder: string): string {
  if (USES_CMD) return cmdLine(command, folder);
  const { words, env, opaque, folder: own } = command;
  const variables = Object.entries(env).map(([name, value]) => `${name}=${quote(value)}`);
  const text = words.map((word) => word.text).join(' ');
  const steps = [
    ...(own === folder ? [] : [`cd ${quote(path.relative(folder, own))}`]),
    ...(opaque && variables.length > 0 ? [`export ${variables.join(' ')}`, text] : [[...variables, text].join(' ')]),
  ];
  return steps.length > 1 ? `(${steps.join(' && ')})` : steps.join('');
}
