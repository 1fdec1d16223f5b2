import path from 'node:path';
import { Lines } from '../../../model/lines.ts';
import type { Mutant, Source } from '../../../model/mutant.ts';
import type { Block, Constant, TestCode, TestReader } from '../../../model/test-code.ts';
import { applyEdits, wrap } from '../../common/edits.ts';
import { Unreadable } from '../../common/unreadable.ts';
import { Layer } from '../instrument/layers.ts';
import { header } from '../instrument/header.ts';
import { refusal } from '../../common/limits.ts';
import { isComponentFile, parseScripts } from '../parse.ts';
import { walk, type Tree } from '../paths.ts';
import { filesMeantBy } from '../specifiers.ts';
import { boundNames, dottedName, isDirective, isFunction, keyName, mentions } from '../syntax.ts';
import { traceAssertions } from './assertions.ts';
import { fakesIn } from './fakes.ts';
import { Origins } from './origins.ts';

/** Matchers for types, a check that a switch is exhaustive, and a variable that is declared only for its type. */
const TYPE_ASSERTION =
  /\b(?:expectTypeOf|assertType|expectType|assertNever)\b|\b(?:assert|expect)\w*<|@ts-expect-error|\b(?:const|let) _\w*!?:/;
const ASSIGNED = /([\p{L}_$][\p{L}\d_$]*)\s*(?::[^=]+)?=[^=>]/u;
const TESTS_OF_TYPES = /(?:^|[/.])typ(?:es?|ings)\.(?:test|spec)\./;

function treesOf(source: Source): Tree[] {
  try {
    return refusal(source.file, source.text) ? [] : parseScripts(source).map(walk);
  } catch (error) {
    if (error instanceof Unreadable) return [];
    throw error;
  }
}

function checksTypes(file: string, body: string): boolean {
  return TYPE_ASSERTION.test(body) || (TESTS_OF_TYPES.test(file) && /\w<\S/.test(body));
}

function blocksOf(file: string, { paths, text }: Tree, origins: Origins, lineOf: (offset: number) => number): Block[] {
  return paths.flatMap(({ node }): Block[] => {
    if (node.type !== 'CallExpression') return [];
    const body = node.arguments.find(isFunction);
    const [title] = node.arguments;
    if (!body || (title === body && !/^(?:it|test)\b/.test(dottedName(node.callee)))) return [];
    const calls = origins
      .within(body)
      .filter(({ path: { key, parent } }) => key === 'callee' || (key === 'property' && parent.key === 'callee'))
      .map(({ name, path: { key, parent } }) => ({
        name,
        receiver: key === 'property' ? dottedName(parent.node).split('.').at(-2) : undefined,
      }));
    return [
      {
        start: node.start,
        end: node.end,
        title: title?.type === 'Literal' ? String(title.value) : undefined,
        line: lineOf(node.start),
        bodyLine: lineOf(body.start),
        endLine: lineOf(node.end),
        calls,
        usesImports: origins.originOf(body, true).foreign,
        checksTypes: checksTypes(file, text.slice(body.start, body.end)),
      },
    ];
  });
}

function pathsMeant(specifier: string, importer: string): string[] {
  return filesMeantBy(path.posix.join(importer, '..', specifier));
}

function read(source: Source, firstNumber: number, guestPath: string): TestCode | undefined {
  const { file, text } = source;
  const [tree] = treesOf(source);
  if (!tree) return undefined;
  const lines = new Lines(text);
  const lineOf = (offset: number) => lines.lineOf(offset);
  const origins = new Origins(tree);
  const { found, edits } = traceAssertions(tree, origins, firstNumber);
  // The header follows the last directive on its line.
  const directive = tree.program.body.findLast(isDirective);
  const ending = directive ? [wrap(directive, '', ';', Layer.semicolon)] : [];
  return {
    file,
    text,
    traced: edits.length > 0 ? applyEdits(text, [...edits, ...ending, ...header(tree, guestPath, '', false)]) : text,
    assertions: found.map((assertion) => ({ ...assertion, file, line: lineOf(assertion.start) })),
    blocks: blocksOf(file, tree, origins, lineOf),
    fakes: fakesIn(tree),
    names: new Set(origins.identifiers.map(({ name }) => name)),
    imports: [...origins.modules].filter((from) => from.startsWith('.')).map((from) => pathsMeant(from, file)),
  };
}

function privateNamesIn({ program, paths, text }: Tree): string[] {
  const exporting = program.body
    .filter((node) => node.type !== 'ExportNamedDeclaration' || !node.declaration)
    .map(({ start, end }) => text.slice(start, end))
    .filter((code) => /^(?:export|module\.exports|exports\.|Object\.assign\((?:module\.)?exports)/.test(code))
    .filter((code) => !/^(?:export default |[\w.]+\s*=\s*)(?:async )?(?:function|class|\()/.test(code))
    .join('\n');
  const declared = program.body.flatMap((node) => {
    if (node.type === 'FunctionDeclaration') return boundNames(node.id);
    if (node.type !== 'VariableDeclaration') return [];
    const isImport = ({ start, end }: { start: number; end: number }) => /\brequire\(/.test(text.slice(start, end));
    return node.declarations.flatMap((declarator) => (isImport(declarator) ? [] : boundNames(declarator.id)));
  });
  const members = paths.flatMap(({ node }) => {
    if (node.type !== 'MethodDefinition' && node.type !== 'PropertyDefinition') return [];
    const name = keyName(node) ?? '';
    return node.accessibility === 'private' || /^[#_]/.test(name) ? [name.replace('#', '')] : [];
  });
  return [...declared.filter((name) => !mentions(exporting, name)), ...members];
}

function constantOf({ text }: Source, { family, statement, start, end }: Mutant): Constant | undefined {
  if (family !== 'NumberLiteral' && family !== 'StringLiteral') return undefined;
  const [, name] = ASSIGNED.exec(text.slice(statement.start, start + 1)) ?? [];
  // One of a set of names is an enum member, however the set is declared.
  const isWord = family === 'StringLiteral' && !/\s/.test(text.slice(start, end));
  const isMember = isWord && /=[^'"`]*[{[]/.test(text.slice(statement.start, statement.end));
  return name === undefined ? undefined : { name, isMember };
}

export function testReader(guestPath: string): TestReader {
  return {
    read: (source, firstNumber) => read(source, firstNumber, guestPath),
    privateNames: (source) => treesOf(source).flatMap(privateNamesIn),
    constantOf,
    hasTemplate: isComponentFile,
  };
}
