const KEY = 'redcheck-theme';
const root = document.documentElement;

/** The page follows the system until the reader chooses. */
export function toggleTheme(): void {
  const isDark = root.dataset.theme
    ? root.dataset.theme === 'dark'
    : matchMedia('(prefers-color-scheme: dark)').matches;
  root.dataset.theme = isDark ? 'light' : 'dark';
  withStorage((storage) => storage.setItem(KEY, root.dataset.theme!));
}

export function restoreTheme(): void {
  withStorage((storage) => void (root.dataset.theme = storage.getItem(KEY) ?? ''));
}

function withStorage(use: (storage: Storage) => void): void {
  try {
    use(localStorage);
  } catch {
    // A sandboxed frame, as CI servers use for artefacts, has no storage.
  }
}
