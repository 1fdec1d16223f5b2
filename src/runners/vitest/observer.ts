import type { Position } from '../../model/trial.ts';
import type { TrialEvents } from '../../probe/adapter.ts';
import type { Task, TestRunner } from './api.ts';

export interface Watch {
  events: TrialEvents;
  file: string;
}

/** Makes Vitest's test runner tell the current trial what happens, instead of its main process. */
export function observe(runner: TestRunner, current: () => Watch): void {
  const plain = Object.getPrototypeOf(runner) as TestRunner;
  let positions = new Map<Task, Position>();
  let collected: Task[] = [];

  function place(task: Task, position: Position, selected: boolean): void {
    positions.set(task, position);
    if (!selected && task.mode === 'run') task.mode = 'skip';
    task.tasks?.forEach((child, index) => {
      const inner = position ? `${position}.${index}` : `${index}`;
      place(child, inner, selected && current().events.selects(inner));
    });
  }

  function report(task: Task): void {
    if (task.result?.state !== 'fail' || !task.result.errors?.length) return;
    current().events.failed(task.result.errors[0], task.type === 'test' ? positions.get(task) : undefined);
  }

  /** Some failures come with no hook of their own, such as a file that cannot be collected or a stray `.only`. */
  function review(task: Task, titles: string[]): void {
    const { events, file } = current();
    report(task);
    if (task.type === 'test' && events.recording) {
      events.testFound({ position: positions.get(task)!, file, titles, line: task.location?.line });
    }
    for (const child of task.tasks ?? []) review(child, events.recording ? [...titles, child.name] : titles);
  }

  const hooks: Partial<TestRunner> = {
    onTaskUpdate: undefined,
    getImportDurations: undefined,
    onCollectStart: plain.onCollectStart,
    onCollected(files) {
      positions = new Map();
      collected = files;
      for (const file of files) place(file, '', true);
    },
    onBeforeRunSuite(suite) {
      if (current().events.settled) suite.mode = 'skip';
      return plain.onBeforeRunSuite.call(runner, suite);
    },
    onAfterRunSuite(suite) {
      report(suite);
      return plain.onAfterRunSuite.call(runner, suite);
    },
    onBeforeRunTask(test) {
      const { events } = current();
      if (events.settled) test.mode = 'skip';
      if (test.mode !== 'run') return undefined;
      events.testStarted(positions.get(test)!);
      return plain.onBeforeRunTask.call(runner, test);
    },
    onAfterRunTask(test) {
      report(test);
      current().events.testEnded(positions.get(test)!);
      return plain.onAfterRunTask.call(runner, test);
    },
    onAfterRunFiles() {
      if (!current().events.settled) for (const file of collected) review(file, []);
      return plain.onAfterRunFiles.call(runner);
    },
  };
  Object.assign(runner, hooks);
}
