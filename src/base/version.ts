// The library's version, which a test holds to package.json.

export const VERSION = '0.1.0';
