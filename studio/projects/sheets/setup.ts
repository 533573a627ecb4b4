// What the set-up of a table and that of a series have in common.

export interface CommonSetup {
  target: string;
  ignore: string[];
  group?: string;
  time?: string | false;
}
