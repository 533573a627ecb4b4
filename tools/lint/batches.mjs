// Groups C++ files into a few translation units. Most of clang-tidy's time goes on the standard headers, once for each.

import { readFileSync } from 'node:fs';

const MOST_FILES = 32;
const DECLARED = /^(?:(?:class|struct|enum class|enum|using) (\w+)|[A-Za-z[][^(={\n]*?[ &*](\w+)(?: =|\(|\{|;))/gm;

/** The names that a file seems to declare outside any class. A module's entry points count too. @param {string} file */
function namesOf(file) {
  const text = readFileSync(file, 'utf8');
  const names = Array.from(text.matchAll(DECLARED), ([, type, other]) => type ?? other);
  return /^HG_\w+\(/m.test(text) ? [...names, 'entry points'] : names;
}

/** Groups the files of each folder so that no two in a group declare the same name. @param {string[]} files */
export function batchesOf(files) {
  /** @type {{ folder: string, files: string[], names: Set<string> }[]} */
  const batches = [];
  for (const file of files) {
    const [folder, names] = [file.split('/').slice(0, 2).join('/'), namesOf(file)];
    let batch = batches.find(
      (other) =>
        other.folder === folder && other.files.length < MOST_FILES && !names.some((name) => other.names.has(name)),
    );
    if (!batch) batches.push((batch = { folder, files: [], names: new Set() }));
    batch.files.push(file);
    for (const name of names) batch.names.add(name);
  }
  return batches.map((batch) => batch.files);
}
