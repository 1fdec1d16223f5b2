import { isSettingsFile } from '../../host/digest.ts';
import { isConfigFile } from '../config/load.ts';
import { languageOf } from '../languages.ts';

/** Whether a result may depend on a file even if no test was seen to read it. */
export const isCodeOrSetting = (file: string) =>
  Boolean(languageOf(file)) || isSettingsFile(file) || isConfigFile(file);
