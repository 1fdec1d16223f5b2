import type { Notice } from '../model/result.ts';
import { fewOf } from '../model/lists.ts';
import type { Lab } from './lab.ts';
import { hasEvidence } from './patches.ts';
import type { Prepared } from './preparation.ts';
import type { Suite } from './suite.ts';

export function noticesOf(lab: Lab, { suites, sessions, files: mutated }: Prepared): Notice[] {
  const notices: Notice[] = [];
  const usable = suites.filter(hasEvidence);
  const filesToBlame = ({ unit, sensitive, tests }: Suite) =>
    sensitive.size > 0
      ? [...new Set([...sensitive].flatMap((position) => tests.get(position)?.test.file ?? []))]
      : unit.files.map((file) => lab.inProject(file));
  const name = (chosen: Suite[], what: string) => {
    const files = chosen.flatMap(filesToBlame);
    if (files.length > 0) notices.push({ message: `${what}: ${fewOf(files)}` });
  };
  name(
    usable.filter(({ depth }) => depth === 'restart'),
    'Slower, since these tests need a new process for each mutant',
  );
  const patched = usable.filter(({ needsPatchesOf, runner }) => needsPatchesOf && !sessions[runner]!.patchesOnly);
  name(patched, 'Slower, since these tests look at the text of the sources and need real patches');
  const loadsAny = ({ reach, needsPatchesOf, inputs, unit }: Suite) =>
    reach.size > 0 ||
    needsPatchesOf ||
    mutated.some(({ target }) =>
      (unit.sources ?? (inputs === 'all' ? undefined : inputs))?.has(lab.inCopy(target.file)),
    );
  if (usable.length > 0 && mutated.length > 0 && !usable.some(loadsAny)) {
    notices.push({
      message: 'The tests never loaded the mutated sources.',
      remedy:
        'If they import built output, give the command that builds it with --build. Otherwise name the files that they test.',
    });
  }
  return notices;
}
