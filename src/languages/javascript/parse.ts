import { parseSync, type Comment, type ParserOptions, type Program } from 'oxc-parser';
import type { Source, Span } from '../../model/mutant.ts';
import { TOO_DEEP } from '../common/limits.ts';
import { Unreadable } from '../common/unreadable.ts';
import { isMinified, tooDeepToParse } from './limits.ts';

/** A whole file, or one script block of a component. Offsets count from the start of the file. */
export interface Script extends Span {
  /** The text of the whole file. */
  text: string;
  program: Program;
  comments: Comment[];
  /** The compiler whose macros the script may use. */
  framework: 'vue' | 'svelte' | undefined;
}

interface Block extends Span {
  extension: string;
}

// Comments and other elements are matched so that a script tag inside them is passed over.
const MARKUP =
  /<!--[^]*?-->|<svelte:head>[^]*?<\/svelte:head>|^<template[\s>][^]*?^<\/template>|<script((?:\s(?:"[^"]*"|'[^']*'|[^"'>])*)?)(?<!\/)>([^]*?)(<\/script\s*>)/gm;

function scriptBlocks(text: string): Block[] {
  const blocks: Block[] = [];
  for (const { 0: element, 1: attributes = '', 2: code, 3: closing = '', index } of text.matchAll(MARKUP)) {
    const attribute = (name: string) => new RegExp(`\\s${name}=["']?([^"'\\s]+)`).exec(attributes)?.[1];
    const extension = attribute('lang')?.replace('typescript', 'ts') ?? 'js';
    const isCode = /^[jt]sx?$/.test(extension) && /module|script/.test(attribute('type') ?? 'module');
    if (code === undefined || !isCode) continue;
    const end = index + element.length - closing.length;
    blocks.push({ start: end - code.length, end, extension });
  }
  return blocks;
}

export const isComponentFile = (file: string) => /\.(?:vue|svelte)$/i.test(file);

export function templateOf({ file, text }: Source): string {
  return isComponentFile(file) ? text.replace(/<(script|style)\b[^]*?<\/\1\s*>|<!--[^]*?-->|\s+/g, '') : '';
}

function parseBlock(text: string, { start, end, extension }: Block) {
  const code = text.slice(start, end);
  const tooDeep = tooDeepToParse(code);
  if (tooDeep !== undefined) throw new Unreadable(TOO_DEEP, start + tooDeep);
  if (isMinified(code)) throw new Unreadable('it is minified');
  const lang = extension === 'tsx' ? 'tsx' : extension.endsWith('ts') ? 'ts' : 'jsx';
  const parseAs = (sourceType: ParserOptions['sourceType']) =>
    parseSync(`source.${extension}`, ' '.repeat(start) + code, { lang, sourceType });
  // Only package.json or a bundler knows which kind a file is, so either reading will do.
  const likely = parseAs(extension.startsWith('m') ? 'module' : 'unambiguous');
  const [error] = likely.errors;
  const parsed = error ? parseAs('commonjs') : likely;
  if (error && parsed.errors.length > 0) throw new Unreadable(`syntax error: ${error.message}`, error.labels[0]?.start);
  return { program: parsed.program, comments: parsed.comments };
}

/** Throws `Unreadable`. */
export function parseScripts({ file, text }: Source): Script[] {
  const extension = file.slice(file.lastIndexOf('.') + 1).toLowerCase();
  const framework = extension === 'vue' ? 'vue' : /\.svelte(?:\.[jt]s)?$/i.test(file) ? 'svelte' : undefined;
  const afterPreamble = /^\uFEFF?(?:#!.*\r?\n?)?/.exec(text)![0].length;
  const blocks = isComponentFile(file) ? scriptBlocks(text) : [{ start: afterPreamble, end: text.length, extension }];
  if (/\.d\.[cm]?ts$/i.test(file)) return [];
  return blocks.map((block) => ({ text, start: block.start, end: block.end, framework, ...parseBlock(text, block) }));
}
