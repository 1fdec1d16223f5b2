import { createHash } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { xSync } from 'tinyexec';

export const readJson = (file) => JSON.parse(readFileSync(file, 'utf8').replace(/^\uFEFF/, ''));
export const writeJson = (file, value) => writeFileSync(file, `${JSON.stringify(value, null, 2)}\n`);

function run(cwd, command, ...args) {
  const { exitCode, stderr } = xSync(command, args, { nodeOptions: { cwd } });
  if (exitCode !== 0) throw new Error(`${command} ${args.join(' ')} failed:\n${stderr}`);
}

const npm = (cwd, ...args) => run(cwd, 'npm', ...args, '--no-audit', '--no-fund');

/** Builds a folder once for each recipe. It gets its final name last, so an interrupted build is never reused. */
function cached(cache, name, recipe, build) {
  const digest = createHash('sha256').update(JSON.stringify(recipe)).digest('hex').slice(0, 8);
  const folder = join(cache, `${name.replace(/[^\w.-]+/g, '-').replace(/^-/, '')}-${digest}`);
  if (existsSync(folder)) return folder;
  console.error(`Installing ${name} into ${folder}`);
  const partial = `${folder}.partial`;
  rmSync(partial, { recursive: true, force: true });
  mkdirSync(partial, { recursive: true });
  build(partial);
  renameSync(partial, folder);
  return folder;
}

/** Returns a folder whose node_modules holds the packages. The test runners they pair with come from the subject. */
export function installPackages(cache, packages) {
  return cached(cache, packages[0], packages, (folder) => {
    writeJson(join(folder, 'package.json'), { private: true });
    npm(folder, 'install', '--legacy-peer-deps', ...packages);
  });
}

/** Returns a folder that holds the tool's command. */
export function installDotnetTool(cache, name, version) {
  return cached(cache, name, version, (folder) =>
    run(folder, 'dotnet', 'tool', 'install', name, '--version', version, '--tool-path', '.'),
  );
}

/** Returns a standalone project, made from a published package, in which `npm test` runs the package's tests. */
export function installSubject(cache, { source, keep, drop = [], manifest, files = {} }) {
  const name = source.slice(0, source.lastIndexOf('@'));
  return cached(cache, source, [source, keep, drop, manifest, files], (folder) => {
    const published = join(installPackages(join(cache, 'published'), [source]), 'node_modules', name);
    for (const path of keep) cpSync(join(published, path), join(folder, path), { recursive: true });
    for (const path of drop) rmSync(join(folder, path), { recursive: true, force: true });
    for (const [path, text] of Object.entries({ '.gitignore': 'node_modules\n', ...files })) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    }
    const { dependencies } = readJson(join(published, 'package.json'));
    writeJson(join(folder, 'package.json'), { name: 'subject', private: true, dependencies, ...manifest });
    npm(folder, 'install');
  });
}
