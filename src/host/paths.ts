import path from 'node:path';

// Taken now, since the probe uses these in a process whose tests may replace them.
const { dirname, relative, sep } = path;

/** Windows takes either slash and either letter case, and tools differ in which they give. */
const spelling = sep === '/' ? (file: string) => file : (file: string) => file.replaceAll('/', sep).toLowerCase();

/** Both paths are absolute and normal. A folder is inside itself. */
export function isInside(folder: string, file: string): boolean {
  const [outer, inner] = [spelling(folder), spelling(file)];
  return inner === outer || inner.startsWith(outer.endsWith(sep) ? outer : outer + sep);
}

/** With forward slashes, and empty for the folder itself. */
export function relativePath(from: string, to: string): string {
  return relative(from, to).replaceAll(sep, '/');
}

/** The folder and those above it, nearest first. */
export function ancestry(folder: string): string[] {
  const parent = dirname(folder);
  return parent === folder ? [folder] : [folder, ...ancestry(parent)];
}

/** Whether the path is a `node_modules` folder or leads through one. */
export function isInstalled(file: string): boolean {
  return /(^|[/\\])node_modules([/\\]|$)/.test(file);
}

/** Whether the path is or lies in a place among the packages where tools keep their caches and notes. */
export function isPackageCache(file: string): boolean {
  return /node_modules[/\\](\.(vite|tmp|experimental-vitest|package-lock|modules\.yaml|yarn-|pnpm-workspace-state)|(.*[/\\])?\.cache)/.test(
    file,
  );
}

/** A tool's message with the paths in a folder made relative to it, whichever slashes they have. */
export function withoutFolder(message: string, folder: string): string {
  return message.replaceAll(folder + sep, '').replaceAll(`${folder.replaceAll(sep, '/')}/`, '');
}
