import { FileUnderTestModel } from 'mutation-testing-metrics';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { PageMutant, PageSource } from '../data.ts';

/** The element of mutation-testing-elements that shows one file. The page has its own list, filters and details. */
interface FileElement extends HTMLElement {
  model: FileUnderTestModel;
  selectedMutantStates: string[];
  selectedMutant?: { id: string };
  updateComplete: Promise<boolean>;
}

interface Props {
  source: PageSource;
  marked: PageMutant[];
  selected?: string;
  line?: number;
  onSelect(id: string | undefined): void;
}

const OVERRIDES = new CSSStyleSheet();
OVERRIDES.replaceSync(`
  mte-state-filter { display: none }
  #report-code-block { margin: 0; padding: 12px 0; border: 0; border-radius: 0; font: 12.5px/1.7 var(--mono); tab-size: 4; color: var(--text) }
  #report-code-block code { flex: 1; font: inherit; color: inherit; line-height: inherit; font-variant-ligatures: none }
  table { width: 100% }
  td.line-number, td.line-marker { width: 1px }
  .token.operator, .token.entity, .token.url { background: none }
  .mutant.Survived, .mutant.NoCoverage { border: 0 !important; text-decoration: underline wavy var(--mut-status-color) 1px !important; text-underline-offset: 4px }
  .linked { background: var(--warn-soft) }
`);

export function Annotated({ source, marked, selected, line, onSelect }: Props) {
  const holder = useRef<HTMLDivElement>(null);
  const shown = useRef<FileElement>(null);
  const isSteering = useRef(false);
  const listener = useRef(onSelect);
  listener.current = onSelect;

  useLayoutEffect(() => {
    const element = document.createElement('mte-file') as FileElement;
    // The name only chooses the colouring, and `.jsx` has none.
    const name = source.file.replace(/\.jsx$/, '.js');
    element.model = new FileUnderTestModel({ language: source.language, source: source.text, mutants: marked }, name);
    element.selectedMutantStates = [...new Set(marked.map(({ status }) => status))];
    element.addEventListener(
      'mutant-selected',
      () => isSteering.current || listener.current(element.selectedMutant?.id),
    );
    holder.current!.replaceChildren(element);
    element.shadowRoot!.adoptedStyleSheets.push(OVERRIDES);
    shown.current = element;
  }, [source, marked]);

  useLayoutEffect(() => {
    const element = shown.current!;
    let isWanted = true;
    void settled(element).then(() => {
      if (!isWanted) return;
      const root = element.shadowRoot!;
      const present = element.selectedMutant?.id;
      isSteering.current = true;
      // A click is the only way in. One on the selected mutant's dot clears the selection.
      const dot = root.querySelector(`svg[data-mutant-id="${CSS.escape(selected ?? present ?? '')}"]`);
      if (present !== selected) dot?.dispatchEvent(new MouseEvent('click', { bubbles: true }));
      isSteering.current = false;
      root.querySelector('.linked')?.classList.remove('linked');
      const row = selected ? root.querySelector('.diff-new') : line ? root.querySelectorAll('tr.line')[line - 1] : null;
      if (!selected) row?.classList.add('linked');
      if (row && (present !== selected || !selected)) row.scrollIntoView({ block: 'center', behavior: 'instant' });
    });
    return () => void (isWanted = false);
  }, [source, marked, selected, line]);

  return <div class="annotated" ref={holder} />;
}

async function settled(element: FileElement): Promise<void> {
  while (!(await element.updateComplete));
}
