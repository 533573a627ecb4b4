// The part of saxen that the workbook reader uses. The package has no types of its own.

declare module 'saxen' {
  type Decode = (text: string) => string;

  export class Parser {
    on(
      event: 'openTag',
      handler: (name: string, attributes: () => Record<string, string>, decode: Decode) => void,
    ): this;
    on(event: 'closeTag' | 'cdata', handler: (text: string) => void): this;
    on(event: 'text', handler: (text: string, decode: Decode) => void): this;
    on(event: 'error', handler: (error: Error) => void): this;
    write(text: string): this;
    end(): unknown;
  }
}
