import type { Node } from 'oxc-parser';
import type { Script } from './parse.ts';
import { bare, boundNames, dottedName, isString, mentions, type NodeOf } from './syntax.ts';

/**
 * How code that a compiler or bundler reads, rather than runs, is kept intact.
 * - `opaque`: nothing inside it changes. It may be removed along with the code around it.
 * - `hoisted`: as `opaque`, and it is never removed, since it acts even where it is not reached.
 * - `macro`: it is never wrapped or removed, but what is inside it can be switched.
 * - `frozen-macro`: as `macro`, but changes inside it must be real patches.
 * - `frozen`: changes to it must be real patches.
 */
export type Protection = 'opaque' | 'hoisted' | 'macro' | 'frozen-macro' | 'frozen';

const HOISTED = /^(?:vi|vitest|jest)\.(?:mock|unmock|hoisted|unstable_mockModule|enableAutomock|disableAutomock)$/;
const LOADS_MODULE = /^(?:require(?:\.resolve)?|(?:vi|jest)\.(?:require|import)(?:Actual|Mock))$/;
const VUE_MACRO = /^(?:define(?:Props|Emits|Model|Options|Slots)|withDefaults)$/;
const SVELTE_RUNE = /^\$(?:state|derived|effect|props|bindable|host)(?:\.|$)/;

function isAssetUrl(node: Node | undefined): boolean {
  if (node?.type !== 'NewExpression' || dottedName(node.callee) !== 'URL') return false;
  return node.arguments[1] !== undefined && dottedName(node.arguments[1]) === 'import.meta.url';
}

function protectionOfCall(call: NodeOf<'CallExpression'>, { framework }: Script): Protection | undefined {
  const name = dottedName(call.callee);
  const [first] = call.arguments;
  if (HOISTED.test(name)) return 'hoisted';
  if (/^import\.meta\.(?:glob|hot|resolve)/.test(name)) return 'opaque';
  if (first && isString(first) && (name === 'Symbol' || LOADS_MODULE.test(name))) return 'opaque';
  // Node finds the named exports of a CommonJS module by reading its text.
  if (first && name === 'Object.defineProperty' && /^(?:module\.)?exports$/.test(dottedName(first))) return 'hoisted';
  if (framework === 'vue' && name === 'defineExpose') return 'macro';
  if (framework === 'vue' && VUE_MACRO.test(name)) return 'frozen-macro';
  if (framework === 'svelte' && name.startsWith('$inspect')) return 'hoisted';
  return framework === 'svelte' && SVELTE_RUNE.test(name) ? 'macro' : undefined;
}

/**
 * The text of the statements that Jest and Vue lift out of their place. They lift the constants that those use as
 * well, but only while their values are plain.
 */
function liftedText({ text, program, framework }: Script): string {
  const lifted = framework === 'vue' ? /\bdefine(?:Props|Emits|Model|Options)\b/ : /^jest\.mock\(/;
  return program.body
    .map(({ start, end }) => text.slice(start, end))
    .filter((code) => lifted.test(code))
    .join('\n');
}

export function protector(script: Script): (node: Node, isTopLevel: boolean) => Protection | undefined {
  const lifted = liftedText(script);
  const hasInlineTests = script.text.includes('import.meta.vitest');

  function isLifted({ id, init }: NodeOf<'VariableDeclarator'>): boolean {
    const value = init && bare(init);
    // The defaults of destructured props go wherever the macro goes.
    if (value?.type === 'CallExpression') return protectionOfCall(value, script) === 'frozen-macro';
    return boundNames(id).some((name) => mentions(lifted, name));
  }

  return (node, isTopLevel) => {
    switch (node.type) {
      case 'CallExpression':
        return protectionOfCall(node, script);
      case 'NewExpression':
        return isAssetUrl(node) || (dottedName(node.callee).endsWith('Worker') && isAssetUrl(node.arguments[0]))
          ? 'opaque'
          : undefined;
      case 'AwaitExpression':
        // Vue makes a component asynchronous if it sees an `await` here.
        return script.framework === 'vue' && isTopLevel ? 'macro' : undefined;
      case 'ImportExpression':
      case 'Decorator':
        return 'opaque';
      case 'IfStatement':
        return hasInlineTests && script.text.slice(node.test.start, node.test.end).includes('import.meta.vitest')
          ? 'hoisted'
          : undefined;
      case 'TSEnumDeclaration':
        return 'frozen';
      case 'LabeledStatement':
        // Svelte reruns `$:` when a name written in it changes, so a switch would keep dependencies that a patch drops.
        return script.framework === 'svelte' && node.label.name === '$' ? 'frozen' : undefined;
      case 'VariableDeclarator':
        return isTopLevel && lifted !== '' && isLifted(node) ? 'frozen' : undefined;
      default:
        return undefined;
    }
  };
}
