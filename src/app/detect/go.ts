import path from 'node:path';
import { ancestry, relativePath } from '../../host/paths.ts';
import { isFile, readSettingsText } from '../files.ts';
import type { Toolchain } from './toolchain.ts';

/** Go refuses to work in a module that lies under a go.work and is not named there. */
function isOutsideWorkspace(module: string): boolean {
  const top = ancestry(module).find((above) => isFile(path.join(above, 'go.work')));
  const words =
    top &&
    readSettingsText(path.join(top, 'go.work'))!
      .replaceAll(/\/\/.*/g, '')
      .match(/"[^"]*"|[^\s()]+/g);
  return top !== undefined && !(words || []).some((word) => path.resolve(top, word.replaceAll('"', '')) === module);
}

export const goToolchain: Toolchain = {
  program: 'go',
  runner: 'go-test',
  build: 'go build ./...',
  installation: 'Install Go 1.21 or later.',
  manifest: /^go\.(mod|work)$/,
  top: /^go\.work$/,
  // A module that comes or goes takes its folder out of the one around it.
  selectsTests: (name, before, after) => name === 'go.work' || (name === 'go.mod' && !(before && after)),
  checks: { build: 'build', lint: 'vet' },
  setUp: () => ({ uses: 'actions/setup-go@v6', with: { 'go-version': 'stable', cache: false } }),
  language: async () => (await import('../../languages/go/language.ts')).go,
  async commands(manifests, { folder, root }) {
    const modules = manifests.filter((file) => file.endsWith('go.mod')).map((file) => path.join(folder, file, '..'));
    return modules.map((module) => ({
      line: `${isOutsideWorkspace(module) ? 'GOWORK=off ' : ''}go test ./...`,
      from: relativePath(root, module),
    }));
  },
};
