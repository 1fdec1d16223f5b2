import path from 'node:path';
import { stringify } from 'yaml';
import { relativePath } from '../../host/paths.ts';
import type { Place } from '../detect/place.ts';
import { packagesUnder } from '../detect/project.ts';
import { toolchainsIn } from '../detect/toolchains.ts';
import { isPackage, locate } from '../detect/workspace.ts';
import { isFile } from '../files.ts';
import type { Edit } from './edit.ts';
import { wayTo } from './launch.ts';
import { packageManagerOf } from './package-manager.ts';

const LABEL = 'redcheck-approved';
const ON_PULL_REQUEST = "github.event_name == 'pull_request'";
const ON_DEFAULT_BRANCH =
  "github.event_name != 'pull_request' && github.ref_name == github.event.repository.default_branch";
/** Only the event of labelling approves, so a later push needs a new approval, and the author can give none. */
const IS_APPROVED = `github.event.action == 'labeled' && github.event.label.name == '${LABEL}' && github.event.sender.login != github.event.pull_request.user.login`;
const HEADER = `# A reviewer allows a pull request's exceptions by adding the label "${LABEL}" after its last push.\n`;

/** A workflow that is there is the user's, and is kept. */
export function workflow(place: Place, shards: number | undefined): Edit {
  const suffix = wayTo(place) && `-${wayTo(place).replaceAll(/[^\w.]+/g, '-')}`;
  const name = `redcheck${suffix}`;
  const text = stringify(definition(place, name, shards), { aliasDuplicateObjects: false, lineWidth: 0 });
  return {
    file: path.join(place.root, `.github/workflows/${name}.yml`),
    rewrite: (present) => present ?? HEADER + text,
  };
}

function definition(place: Place, name: string, shards: number | undefined): object {
  const manager = packageManagerOf(place);
  const inner = isPackage(place.folder) || place.workspace ? [] : packagesUnder(place).map(locate);
  const fromTop = (file: string) => path.posix.join(wayTo(place), file);
  const run = (line: string, folder = place.folder) => ({
    run: line,
    ...(folder !== place.root && { 'working-directory': relativePath(place.root, folder) }),
  });
  const redcheck = (args: string) => run(`${manager.redcheck} ${args}`);
  const job = (condition: string, steps: object[], rest = {}) => ({
    if: condition,
    'runs-on': 'ubuntu-latest',
    ...rest,
    steps: [
      // An audit needs the commit at which the branch parted from its base.
      { uses: 'actions/checkout@v6', with: { 'fetch-depth': 0, 'persist-credentials': false } },
      { uses: 'actions/setup-node@v6', with: nodeVersion(place) },
      ...toolchainsIn(place).flatMap(
        ({ toolchain, manifests }) => toolchain.setUp?.(manifests.map(fromTop), place.root) ?? [],
      ),
      ...[place, ...inner].flatMap((one) => {
        const { setUp, install } = packageManagerOf(one);
        return [...setUp, run(install, one.workspace ?? one.folder)];
      }),
      ...steps,
    ],
  });
  const cache = (part: string) => ({
    uses: 'actions/cache@v5',
    with: {
      path: fromTop('.redcheck/cache'),
      key: `${name}-${part}-\${{ github.sha }}`,
      'restore-keys': `${name}-${part}-`,
    },
  });

  const commit = job(ON_PULL_REQUEST, [
    {
      ...redcheck('gate commit ${APPROVED:+--approve-exceptions}'),
      env: { APPROVED: `\${{ ${IS_APPROVED} && 'yes' || '' }}` },
    },
  ]);
  const whole = () => ({ integration: job(ON_DEFAULT_BRANCH, [cache('all'), redcheck('gate integration')]) });
  const sharded = (count: number) => {
    const artifact = {
      name: 'shard-${{ matrix.shard }}',
      path: fromTop('.redcheck/shard-*.json'),
      'include-hidden-files': true,
    };
    const matrix = { shard: Array.from({ length: count }, (_, index) => index + 1) };
    return {
      shard: job(
        ON_DEFAULT_BRANCH,
        [
          cache('${{ matrix.shard }}'),
          redcheck(`run --shard \${{ matrix.shard }}/${count}`),
          { uses: 'actions/upload-artifact@v6', with: artifact },
        ],
        { strategy: { 'fail-fast': false, matrix } },
      ),
      // It runs after a failed shard too, and names the one that is missing.
      integration: job(
        `\${{ !cancelled() && ${ON_DEFAULT_BRANCH} }}`,
        [
          { uses: 'actions/download-artifact@v7', with: { pattern: 'shard-*', path: fromTop('.redcheck/shards') } },
          redcheck('report .redcheck/shards'),
        ],
        { needs: 'shard' },
      ),
    };
  };
  return {
    name,
    on: { pull_request: { types: ['opened', 'synchronize', 'reopened', 'labeled'] }, push: { branches: ['**'] } },
    permissions: { contents: 'read' },
    jobs: { commit, ...(shards ? sharded(shards) : whole()) },
  };
}

function nodeVersion({ folder, root }: Place): object {
  const pinned = [folder, root]
    .flatMap((holder) => ['.nvmrc', '.node-version'].map((name) => path.join(holder, name)))
    .find(isFile);
  return pinned
    ? { 'node-version-file': relativePath(root, pinned) }
    : { 'node-version': process.versions.node.split('.')[0] };
}
