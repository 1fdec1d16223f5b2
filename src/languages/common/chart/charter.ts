import type { Charter, Landmark, ProjectFiles } from '../../../model/chart.ts';
import type { Source, Span } from '../../../model/mutant.ts';
import { refusal } from '../limits.ts';
import { textOf } from '../nodes.ts';
import type { Node } from '../syntax-tree.ts';
import { Unreadable } from '../unreadable.ts';
import { evaluator } from './constants.ts';
import { decisionsOf } from './decisions.ts';
import { logicOf } from './logic.ts';
import type { ChartRules, Module } from './rules.ts';

/** What the grammar cannot read is passed over: only the compiler can say that code is wrong. */
function parseModule(source: Source, rules: ChartRules): Module | undefined {
  if (refusal(source.file, source.text)) return undefined;
  try {
    const module: Module = { ...rules.parse(source.text), file: source.file, bindings: new Map(), writes: new Map() };
    const add = <Item>(map: Map<string, Item[]>, name: Node, item: Item) =>
      map.getOrInsert(textOf(module, name), []).push(item);
    for (const node of module.nodes) {
      for (const binding of rules.bindingsAt(node)) add(module.bindings, binding.name, binding);
      const name = node.type === 'identifier' ? node : node.type === rules.types.member && node.children.at(-1);
      if (name && rules.isWritten(node)) add(module.writes, name, node);
    }
    return module;
  } catch (error) {
    if (error instanceof Unreadable) return undefined;
    throw error;
  }
}

function landmarksIn(module: Module, rules: ChartRules): Landmark[] {
  return module.nodes.flatMap((node): Landmark[] => {
    const landmark = (kind: Landmark['kind'], { start, end }: Span, label?: string) => {
      const symbol = rules.symbolOf(module, node);
      return [{ kind, file: module.file, start, end, symbol, label: label ?? symbol }];
    };
    const body = rules.exportedBody(node, module);
    if (body) return landmark('function', body);
    const callee = rules.calleeOf(node, module);
    const sort = callee && rules.effects.find(([, callees]) => callees.test(callee))?.[0];
    return sort ? landmark('effect', node, `${sort}: ${callee}`) : [];
  });
}

/** The charter of a compiled language, whose files use each other without saying so. */
export function charterOf(project: ProjectFiles, rules: ChartRules): Charter {
  const modules = new Map<string, Module | undefined>();
  const open = (file: string) => {
    const text = project.read(file);
    return modules.getOrInsertComputed(file, () =>
      text === undefined ? undefined : parseModule({ file, text }, rules),
    );
  };
  const values = evaluator(rules, rules.homes(project, open));
  return {
    chart(source) {
      const module = source.text === project.read(source.file) ? open(source.file) : parseModule(source, rules);
      return (
        module && {
          ...decisionsOf(logicOf(module, rules, values)),
          landmarks: landmarksIn(module, rules),
          spellings: (patch) => rules.spellings(patch, module),
        }
      );
    },
    tellsOfCrash: (message) => rules.slips.test(message),
  };
}
