import type { Charter, ReadFile } from '../../../model/chart.ts';
import { evaluator } from './constants.ts';
import { decisionsIn } from './decisions.ts';
import { effectsIn, exportedFunctions } from './landmarks.ts';
import { parseModule, resolveImport, type Module } from './modules.ts';

const SLIP =
  /\b(?:ReferenceError|SyntaxError)\b|\bis not (?:defined|a function|iterable|a constructor)\b|Cannot (?:read|set) propert|Cannot destructure|before initialization|Maximum call stack/;

export function charter(read: ReadFile): Charter {
  const modules = new Map<string, Module | undefined>();
  const moduleAt = (file: string) =>
    modules.getOrInsertComputed(file, () =>
      /\.(?:[cm]?[jt]sx?|vue|svelte)$/i.test(file) ? parseModule({ file, text: read(file)! }) : undefined,
    );
  const values = evaluator((specifier, importer) => {
    const file = resolveImport(specifier, importer.file, read);
    return file === undefined ? undefined : moduleAt(file);
  });

  return {
    chart(source) {
      const module = source.text === read(source.file) ? moduleAt(source.file) : parseModule(source);
      return (
        module && {
          ...decisionsIn(module, values),
          landmarks: [...exportedFunctions(module, values), ...effectsIn(module)],
          imports: module.specifiers.flatMap((specifier) => resolveImport(specifier, source.file, read) ?? []),
        }
      );
    },
    tellsOfCrash: (message) => SLIP.test(message),
  };
}
