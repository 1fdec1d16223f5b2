import fs from 'node:fs';
import path from 'node:path';
import { readSettingsText } from '../files.ts';
import { memoised } from '../memoised.ts';

export const RECEIPTS_FOLDER = 'redcheck-receipts';

const TEST_NAME = /(^|[/._-])(test|spec|e2e|cy)\.[cm]?[jt]sx?$/i;
const TEST_FOLDER = /^(tests?|specs?|e2e|cypress)$/i;
const COMPILED_TEST = /_test\.go$|(Tests?|Specs?|Facts)\.cs$|(^|[/.])([Tt]ests?|[Ss]pecs|\w+Tests)\/.*\.cs$/;

/** A compiler's own list of sources leaves out the rest of what is not the product's code. */
const COMPILED = /\.(go|cs)$/;
const COMPILED_SUPPORT =
  /(^|\/)(_?examples?|samples?|bench(marks?)?|mocks?|testdata|test_?(utils?|helpers?)|vendor|obj)\/|_test\.go$/i;

/** Never product code, at any depth. */
const SUPPORT_FOLDER =
  /^(__\w+__|mocks?|fixtures?|stories|examples?|bench|benchmarks?|test[-_]?(utils?|helpers?|data|support|d))$/i;
const SUPPORT_FILE =
  /^\.|\.d(\.\w+)?\.[cm]?ts$|\.(test|spec|test-d|spec-d|tst|e2e|cy|bench|benchmark|stories|story|mocks?|fixtures?|min)\.\w+$/i;
const TEST_HELPER = /(^|\/)(setup[-_.]?tests?|tests?[-_.]?(setup|utils?|helpers?))\.\w+$/i;
/** A product may have a folder of this name too, but not with a set-up file or test helper in it. */
const HELPERS_FOLDER = /^test(s|ing)?$/i;

/** Not product code at the top of a package. Deeper down, `scripts` or `build` is just a name. */
const TOP_FOLDER =
  /^((dist|build)([-_].*)?|out|esm|cjs|umd|coverage|reports|scripts?|support|docs?|demos?|samples?|playgrounds?|playwright|website|public|static|vendor|perf)$/i;
const TOP_FILE =
  /\.(config|conf|setup|workspace)(\.[\w-]+)*\.\w+$|^(gulpfile|gruntfile|plopfile|tests?|bench|benchmarks?|examples?|build)\.|^test-/i;

/** Judged by its name and place alone, for use before any runner has been asked. */
export function isTestFile(file: string): boolean {
  return (
    TEST_NAME.test(file) || COMPILED_TEST.test(file) || /(^|\/)(tests?|specs?|__tests__)\/.*\.[cm]?[jt]sx?$/i.test(file)
  );
}

/** Tests, or the helpers, set-up and data that serve them, judged by name and place alone. */
export function isTestMaterial(file: string): boolean {
  // A receipt is named after its requirement.
  if (file.split('/').includes(RECEIPTS_FOLDER)) return false;
  return (
    COMPILED_TEST.test(file) ||
    /(^|[/._-])(tests?|specs?|testing|testdata|fixtures?|mocks?|fakes?|setup\w*|test-?(util|helper)\w*)([/._-]|$)/i.test(
      file,
    )
  );
}

/** The folders that the package's TypeScript configurations write to. */
export function outDirsOf(folder: string): string[] {
  return fs
    .readdirSync(folder)
    .filter((name) => /^tsconfig.*\.json$/.test(name))
    .flatMap(
      (name) => /^[^/\n]*"outDir"\s*:\s*"([^"]+)"/m.exec(readSettingsText(path.join(folder, name)) ?? '')?.[1] ?? [],
    )
    .map((outDir) => path.posix.join(outDir, '.').replace(/\/$/, ''))
    .filter((outDir) => outDir !== '.' && outDir !== 'src');
}

/**
 * Picks the product's own code from the files under `base`. The folders above and including `base` are not held
 * against a file, since the user named them. All paths are relative to `project`, and `base` ends in a slash.
 */
export function productFiles(files: string[], base: string, project: string, testFiles: ReadonlySet<string>): string[] {
  const listed = new Set(files);
  const isPackage = memoised((folder) => folder === '' || fs.existsSync(path.join(project, folder, 'package.json')));
  const outDirs = memoised((folder) => outDirsOf(path.join(project, folder)).map((outDir) => `${folder}${outDir}/`));
  const hasSrc = memoised((folder) => fs.existsSync(path.join(project, folder, 'src')));
  const holdsTests = memoised((folder) =>
    files.some((file) => file.startsWith(folder) && (testFiles.has(file) || TEST_NAME.test(file))),
  );
  const holdsHelper = memoised((folder) => files.some((file) => file.startsWith(folder) && TEST_HELPER.test(file)));

  return files.filter((file) => {
    if (COMPILED.test(file)) return !COMPILED_SUPPORT.test(file.slice(base.length));
    const folders = file.split('/');
    const name = folders.pop()!;
    let [parent, owner] = ['', ''];
    for (const folder of folders) {
      const here = `${parent}${folder}/`;
      if (here.length > base.length) {
        if (SUPPORT_FOLDER.test(folder) || outDirs(owner).includes(here)) return false;
        if (parent === owner && TOP_FOLDER.test(folder)) return false;
        if (TEST_FOLDER.test(folder) && (parent === owner || holdsTests(here))) return false;
        if (HELPERS_FOLDER.test(folder) && holdsHelper(here)) return false;
      }
      parent = here;
      if (isPackage(here)) owner = here;
    }
    if (SUPPORT_FILE.test(name) || TEST_HELPER.test(name) || (parent === owner && TOP_FILE.test(name))) return false;
    return !isCompiled(file, listed, hasSrc(owner) && !file.startsWith(`${owner}src/`));
  });
}

/** JavaScript that a compiler wrote shows itself by the files beside it. Declarations may also be hand-written. */
function isCompiled(file: string, listed: ReadonlySet<string>, outsideSrc: boolean): boolean {
  const [, stem, flavour] = /^(.*)\.([cm]?)js$/.exec(file) ?? [];
  if (stem === undefined) return false;
  const siblings = [`${file}.map`, `${stem}.${flavour}ts`, `${stem}.tsx`];
  if (outsideSrc && stem.includes('/')) siblings.push(`${stem}.d.${flavour}ts`);
  return siblings.some((sibling) => listed.has(sibling));
}
