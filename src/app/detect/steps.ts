import path from 'node:path';
import picomatch from 'picomatch';
import { scriptsOf } from './manifest.ts';
import { programOf, roleOf, unwrap, type Role } from './programs.ts';
import { quote } from './quote.ts';
import { commandsOf, type ShellCommand, type Surroundings, type Word } from './shell.ts';

/** One program that a script starts, directly or through other scripts. */
export type Step = Role & { command: ShellCommand };

/** The scripts that are being followed, outermost first. A script that calls itself is followed once. */
type Trail = readonly string[];

const PACKAGE_MANAGERS = /^(npm|pnpm|yarn|bun)$/;
const SCRIPT_SEQUENCERS = /^(run-s|run-p|npm-run-all2?|concurrently)$/;
const EVERY_PACKAGE = /^(-r|--recursive|-ws?|--workspaces?|-F|--filter|workspaces?|recursive)(=|$)/;
const FOLDER_OPTION = /^(?:--prefix|--cwd|--dir|-C)(?:=(.*))?$/;
const ASIDE_SCRIPT =
  /(^|[:_-])(lint|eslint|format|fmt|prettier|typecheck|type-check|types|check-types|clean)([:_-]|$)/i;
const BUILD_SCRIPT = /^(build|compile|bundle|transpile)([:_-]|$)/i;

/** What `npm run NAME` would start, with its `pre` and `post` scripts. */
export function stepsOfScript(name: string, where: Surroundings, extra: Word[] = [], trail: Trail = []): Step[] {
  const key = path.join(where.folder, name);
  if (trail.includes(key)) return [];
  const scripts = scriptsOf(where.folder);
  const follow = (script: string, appended: Word[] = []) => {
    const text = scripts.get(script);
    return text ? stepsOf([text, ...appended.map((word) => word.text)].join(' '), where, [...trail, key]) : [];
  };
  return [...follow(`pre${name}`), ...follow(name, extra), ...follow(`post${name}`)];
}

export function stepsOf(script: string, where: Surroundings, trail: Trail = []): Step[] {
  return commandsOf(script, where).flatMap((command) => stepsOfCommand(command, trail));
}

function stepsOfCommand(wrapped: ShellCommand, trail: Trail): Step[] {
  const command = unwrap(wrapped);
  const program = programOf(command.words[0]);
  const [, first, second] = command.words.map(({ value }) => value);
  if (!command.opaque) {
    if (PACKAGE_MANAGERS.test(program) && `${program} ${first}` !== 'bun test') return throughManager(command, trail);
    if (SCRIPT_SEQUENCERS.test(program)) return throughSequencer(command, trail);
    if (program === 'node' && first === '--run' && second) return throughScript(second, command, 3, trail);
    if (/^(sh|bash)$/.test(program) && first === '-c' && second) return stepsOf(second, command, trail);
  }
  return [{ ...roleOf(command), command }];
}

function throughManager(command: ShellCommand, trail: Trail): Step[] {
  const values = command.words.map(({ value }) => value);
  const ownEnd = values.includes('--') ? values.indexOf('--') : values.length;
  const isNpm = programOf(command.words[0]) === 'npm';
  let { folder } = command;
  let verb: string | undefined;
  let target: number | undefined;
  // npm reads its options up to `--`; the others hand all that follows the script's name to the script.
  for (let index = 1; index < ownEnd && (isNpm || target === undefined); index++) {
    const value = values[index]!;
    const folderOption = FOLDER_OPTION.exec(value);
    if (EVERY_PACKAGE.test(value)) {
      return [{ kind: roleByName(values.slice(index)) ?? 'every-package', command }];
    } else if (folderOption) folder = path.resolve(folder, folderOption[1] ?? values[++index] ?? '');
    else if (!verb && target === undefined && /^(run|run-script|exec|dlx|x)$/.test(value)) verb = value;
    else if (!value.startsWith('-')) target ??= index;
  }
  target ??= ownEnd + 1;
  const name = values[target] === 't' ? 'test' : (values[target] ?? '');
  if (!/^(exec|dlx|x)$/.test(verb ?? '') && scriptsOf(folder).has(name)) {
    return throughScript(name, command, isNpm ? ownEnd : target + 1, trail, folder);
  }
  if (isNpm && !verb) return [{ kind: 'unknown', command }];
  if (values.includes('--if-present')) return [];
  const started = command.words.slice(target).filter((_, index) => target + index !== ownEnd);
  const steps = stepsOfCommand({ ...command, folder, words: started }, trail);
  return steps.some(({ kind }) => kind === 'unknown') ? [{ kind: 'unknown', command }] : steps;
}

function roleByName(names: string[]): 'build' | 'aside' | undefined {
  if (names.some((name) => ASIDE_SCRIPT.test(name))) return 'aside';
  return names.some((name) => BUILD_SCRIPT.test(name)) ? 'build' : undefined;
}

/** A build script is kept whole: its small steps, such as copying assets, cannot be told from housekeeping. */
function throughScript(name: string, command: ShellCommand, argsFrom: number, trail: Trail, folder = command.folder) {
  const extra = command.words.slice(argsFrom).filter(({ value }, index) => index > 0 || value !== '--');
  const steps = stepsOfScript(name, { folder, env: command.env }, extra, trail);
  const named = roleByName([name]);
  if (!named || steps.some(({ kind }) => kind === 'native')) return steps;
  return [{ kind: steps.every(({ kind }) => kind === 'aside') ? 'aside' : named, command }];
}

function throughSequencer(command: ShellCommand, trail: Trail): Step[] {
  const names = [...scriptsOf(command.folder).keys()];
  const takesCommands = programOf(command.words[0]) === 'concurrently';
  const asPath = (name: string) => name.replaceAll(':', '/');
  return command.words.slice(1).flatMap(({ value }) => {
    if (value.startsWith('-')) return [];
    const shorthand = /^(?:npm|pnpm|yarn):(.*)/.exec(value)?.[1];
    if (takesCommands && !shorthand) return value.includes(' ') ? stepsOf(value, command, trail) : [];
    const [pattern, ...rest] = (shorthand ?? value).split(' ');
    if (!pattern) return [];
    return names
      .filter((name) => picomatch.isMatch(asPath(name), asPath(pattern)))
      .flatMap((name) => stepsOf(['npm run', quote(name), ...rest].join(' '), command, trail));
  });
}
