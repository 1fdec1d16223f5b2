import type { GlobalConfig, ProjectConfig } from './api.ts';

/** One entry of Jest's `projects`, or the only one. */
export interface PlannedProject {
  config: ProjectConfig;
  /** Jest's index of manual mocks and Haste names, serialised. */
  moduleMap: unknown;
  /** Where transformed files are shared between workers. Absent if only Jest's own cache may be trusted. */
  sharedTransforms?: string;
}

export interface PlannedUnit {
  /** An index into the plan's projects. */
  project: number;
  /** Absolute. */
  file: string;
}

/** What the host learns from the project's configuration, so that no worker has to evaluate it or crawl the files. */
export interface Plan {
  globalConfig: GlobalConfig;
  projects: PlannedProject[];
  units: Record<string, PlannedUnit>;
  /** The command would wait for whatever a test file leaves running, and fail if that throws or logs. */
  waitsForLeftovers: boolean;
}

export interface WorkerSetup extends Plan {
  laneFolder: string;
}
