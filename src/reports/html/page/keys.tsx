import { Fragment } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

const HELP = [
  [['j', 'k'], 'Next and previous row. The arrow keys do the same in the list.'],
  [['1', '5'], 'The five views'],
  [['/'], 'Search. Enter goes to the list, and Escape clears it.'],
  [['o'], 'Open the place in the source'],
  [['n', 'p'], 'Next and previous mutant in the source'],
  [['c'], 'Copy a link to what is shown'],
  [['t'], 'Light or dark'],
  [['?'], 'This list'],
] as const;

/** Single keys, except while the reader types or a dialog is open. */
export function useKeys(actions: Record<string, () => void>): void {
  const latest = useRef(actions);
  latest.current = actions;
  useLayoutEffect(() => {
    function press(event: KeyboardEvent): void {
      const isBusy = event.target instanceof HTMLInputElement || document.querySelector('dialog[open]');
      if (isBusy || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(latest.current, event.key)) return;
      event.preventDefault();
      latest.current[event.key]!();
    }
    addEventListener('keydown', press);
    return () => removeEventListener('keydown', press);
  }, []);
}

export const showKeys = () => document.querySelector('dialog')!.showModal();

export function KeysDialog() {
  return (
    <dialog aria-label="Keys" onClick={({ currentTarget }) => currentTarget.close()}>
      <h2>Keys</h2>
      <dl>
        {HELP.map(([[first, second], meaning]) => (
          <Fragment key={first}>
            <dt>
              <kbd>{first}</kbd> {first === '1' && 'to'} {second && <kbd>{second}</kbd>}
            </dt>
            <dd>{meaning}</dd>
          </Fragment>
        ))}
      </dl>
    </dialog>
  );
}
