import path from 'node:path';
import { relativePath } from '../../host/paths.ts';
import type { Toolchain } from './toolchain.ts';

export const goToolchain: Toolchain = {
  program: 'go',
  runner: 'go-test',
  installation: 'Install Go 1.21 or later.',
  manifest: /^go\.(mod|work)$/,
  top: /^go\.work$/,
  // A module that comes or goes takes its folder out of the one around it.
  selectsTests: (name, before, after) => name === 'go.work' || (name === 'go.mod' && !(before && after)),
  checks: { build: 'build', lint: 'vet' },
  setUp: () => ({ uses: 'actions/setup-go@v6', with: { 'go-version': 'stable', cache: false } }),
  language: async () => (await import('../../languages/go/language.ts')).go,
  async commands(manifests, { folder, root }) {
    const from = (file: string) => relativePath(root, path.join(folder, file, '..'));
    return manifests
      .filter((file) => file.endsWith('go.mod'))
      .map((file) => ({ line: 'go test ./...', from: from(file) }));
  },
};
