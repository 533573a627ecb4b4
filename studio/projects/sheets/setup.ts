// What the set-up of a table and that of a series have in common.

export interface CommonSetup {
  target: string;
  ignore: string[];
  group?: string | readonly string[];
  time?: string | readonly string[] | false;
}

/** The columns that an option such as `time` or `group` names. */
export const namesIn = (option: CommonSetup['time']): string[] => [option || []].flat();
