import fs from 'node:fs';
import path from 'node:path';
import type { TypeRules } from '../../../model/runner.ts';
import type { Checked, Compiler, Complaint } from './batches.ts';

interface Node {
  pos: number;
  end: number;
  name?: Node;
  body?: Node;
  expression?: Node;
}

interface Diagnostic {
  start?: number;
  code: number;
  category: number;
  messageText: unknown;
}

interface Program {
  getSourceFile(file: string): Node | undefined;
  getSyntacticDiagnostics(file: Node): Diagnostic[];
  getSemanticDiagnostics(file: Node): Diagnostic[];
  getTypeChecker(): {
    getTypeAtLocation(node: Node): unknown;
    getSignatureFromDeclaration(node: Node): unknown;
    signatureToString(signature: unknown, around: undefined, flags: number): string;
    typeToString(type: unknown, around: undefined, flags: number): string;
  };
}

interface Host {
  getSourceFile(file: string, version: unknown): Node | undefined;
}

/** The part of the API of TypeScript 5 and 6 that is used here. */
export interface TypeScript {
  sys: object;
  DiagnosticCategory: { Error: number };
  TypeFormatFlags: { NoTruncation: number };
  getParsedCommandLineOfConfigFile(
    file: string,
    options: object,
    host: object,
  ): { options: object; fileNames: string[]; projectReferences?: { path: string }[] };
  createCompilerHost(options: object): Host;
  createSourceFile(file: string, text: string, version: unknown): Node;
  createProgram(files: string[], options: object, host: Host, old?: Program): Program;
  forEachChild(node: Node, visit: (child: Node) => Node | undefined): Node | undefined;
  flattenDiagnosticMessageText(text: unknown, newLine: string): string;
  isFunctionLike(node: Node): boolean;
  isEnumDeclaration(node: Node): boolean;
  isExportAssignment(node: Node): boolean;
  isVariableDeclaration(node: Node): boolean;
  isPropertyDeclaration(node: Node): boolean;
}

export function readConfig(ts: TypeScript, file: string) {
  const fail = ({ messageText }: Diagnostic) => {
    throw new Error(ts.flattenDiagnosticMessageText(messageText, ' '));
  };
  const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic: fail };
  const { options, fileNames, projectReferences = [] } = ts.getParsedCommandLineOfConfigFile(file, {}, host);
  return { options, files: fileNames.map((name) => path.resolve(name)), references: projectReferences };
}

/** Checks in this process. Files that no patch touches are parsed and bound once. */
export function apiCompiler(
  ts: TypeScript,
  { options, files, reported, ignoredCodes }: Omit<TypeRules, 'compiler'>,
): Compiler {
  const base = ts.createCompilerHost(options);
  const parsed = new Map<string, Node | undefined>();
  const read = (file: string) => fs.readFileSync(file, 'utf8');
  let latest: Program | undefined;

  function check(texts: Map<string, string>): Checked {
    const getSourceFile = (name: string, version: unknown) => {
      const text = texts.get(path.resolve(name));
      if (text !== undefined) return ts.createSourceFile(name, text, version);
      // The compiler's own reader drops a byte-order mark, which the offsets of patches count.
      return parsed.getOrInsertComputed(name, () =>
        fs.existsSync(name) ? ts.createSourceFile(name, read(name), version) : undefined,
      );
    };
    const program = (latest = ts.createProgram(files, options, { ...base, getSourceFile }, latest));
    return {
      complaints(file): Complaint[] {
        const source = program.getSourceFile(file);
        if (!source) return [];
        return [...program.getSyntacticDiagnostics(source), ...program.getSemanticDiagnostics(source)]
          .filter(({ code, category }) => category === ts.DiagnosticCategory.Error && !ignoredCodes.includes(code))
          .map(({ start = 0, code, messageText }) => {
            return { file, offset: start, code, message: ts.flattenDiagnosticMessageText(messageText, ' ') };
          });
      },
      signatureAt: (file, offset) => signatureAt(ts, program, file, offset),
    };
  }

  return { reported, read, check };
}

function signatureAt(ts: TypeScript, program: Program, file: string, offset: number): string | undefined {
  const checker = program.getTypeChecker();
  const flags = ts.TypeFormatFlags.NoTruncation;
  const typeOf = (node: Node) => checker.typeToString(checker.getTypeAtLocation(node), undefined, flags);
  const holds = (node: Node) => (node.pos <= offset && offset < node.end ? node : undefined);
  for (let node = program.getSourceFile(file); node; node = ts.forEachChild(node, holds)) {
    if (ts.isEnumDeclaration(node)) return undefined;
    if (ts.isVariableDeclaration(node) || ts.isPropertyDeclaration(node)) return hideNothing(typeOf(node.name!));
    if (ts.isExportAssignment(node)) return hideNothing(typeOf(node.expression!));
    if (ts.isFunctionLike(node) && node.body) {
      return hideNothing(checker.signatureToString(checker.getSignatureFromDeclaration(node), undefined, flags));
    }
  }
  return '';
}

/** A class expression is printed by name alone, which says nothing of its members. */
function hideNothing(printed: string): string | undefined {
  return /^typeof |\(Anonymous class\)/.test(printed) ? undefined : printed;
}
