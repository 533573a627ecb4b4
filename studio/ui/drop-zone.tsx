// Takes files and folders, dropped or chosen.

import { HomegradError } from 'homegrad';
import type { ComponentChildren, JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';

import { messages } from '../base/i18n.js';
import { addressOf } from '../base/route.js';
import { importProject, isProjectFile } from '../storage/projects.js';
import { Button } from './controls.js';
import { ErrorNotice } from './notices.js';
import { useTask } from './task.js';

const t = messages({
  en: { drop: 'Drop it here', file: 'Choose a file', files: 'Choose files', folder: 'Choose a folder' },
  zh: { drop: '拖放到这里', file: '选择文件', files: '选择文件', folder: '选择文件夹' },
});

async function filesUnder(entry: FileSystemEntry): Promise<File[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((...settle) => (entry as FileSystemFileEntry).file(...settle));
    const path = entry.fullPath.slice(1);
    // As a folder's input would give it.
    return [path.includes('/') ? Object.defineProperty(file, 'webkitRelativePath', { value: path }) : file];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: File[][] = [];
  // Each call gives only some of the entries.
  for (;;) {
    const entries = await new Promise<FileSystemEntry[]>((...settle) => reader.readEntries(...settle));
    if (entries.length === 0) return found.flat();
    found.push(...(await Promise.all(entries.map(filesUnder))));
  }
}

async function droppedFiles(transfer: DataTransfer): Promise<File[]> {
  const entries = Array.from(transfer.items, (item) => item.webkitGetAsEntry()).filter((entry) => entry !== null);
  if (!entries.some((entry) => entry.isDirectory)) return [...transfer.files];
  return (await Promise.all(entries.map(filesUnder))).flat();
}

/**
 * What a file input may be given as `accept`. iOS leaves the extensions that it does not know out of a list, and then
 * greys out those files, and an iPad cannot be told from a Mac. So a list with any extension but .zip filters nothing.
 */
export const acceptOf = (list: string | undefined): string | undefined =>
  list?.split(',').every((type) => /^\w+\/|^\.zip$/i.test(type.trim())) ? list : undefined;

/** A project file is no data. It becomes a project of its own, which is then opened. */
async function importProjects(files: File[]): Promise<boolean> {
  const loose = files.filter((file) => !file.webkitRelativePath);
  const found = await Promise.all(loose.map(isProjectFile));
  const projects = loose.filter((_, index) => found[index]);
  if (projects.length === 0) return false;
  if (projects.length < files.length) {
    throw new HomegradError('invalidFile', `${projects[0].name} is a project; bring it apart from the other files`);
  }
  const imported = [];
  for (const file of projects) imported.push(await importProject(file));
  location.hash = imported.length === 1 ? addressOf(imported[0]) : '#/';
  return true;
}

interface Props {
  accept?: string;
  multiple?: boolean;
  folders?: boolean;
  disabled?: boolean;
  label?: ComponentChildren;
  hint?: ComponentChildren;
  children?: ComponentChildren;
  onFiles: (files: File[]) => unknown;
}

export function DropZone({ accept, multiple, folders, disabled, label, hint, children, onFiles }: Props): JSX.Element {
  const [over, setOver] = useState(false);
  const [fileInput, folderInput] = [useRef<HTMLInputElement>(null), useRef<HTMLInputElement>(null)];
  const task = useTask();
  const give = async (files: File[]): Promise<unknown> =>
    files.length > 0 && !(await importProjects(files)) && onFiles(multiple || folders ? files : [files[0]]);

  const onChange = ({ currentTarget: input }: { currentTarget: HTMLInputElement }): void => {
    const files = [...(input.files ?? [])];
    input.value = ''; // So that the same file can be chosen again.
    void task.run(() => give(files));
  };
  const onDragOver = (event: DragEvent): void => {
    event.preventDefault();
    setOver(!disabled);
  };
  const onDrop = (event: DragEvent): void => {
    event.preventDefault();
    setOver(false);
    const transfer = event.dataTransfer;
    if (transfer && !disabled) void task.run(async () => give(await droppedFiles(transfer)));
  };

  return (
    <div class={`drop-zone ${over ? 'over' : ''}`} {...{ onDragOver, onDrop }} onDragLeave={() => setOver(false)}>
      <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
        <path d="M12 16V4m-5 5 5-5 5 5M4 15v4a1 1 0 0 0 1 1h14a1 1 0 0 0 1-1v-4" />
      </svg>
      <div>{label ?? children ?? t.drop}</div>
      {label && children}
      {hint && <p class="note">{hint}</p>}
      <div class="row">
        <Button disabled={disabled} onClick={() => fileInput.current?.click()}>
          {multiple ? t.files : t.file}
        </Button>
        {folders && (
          <Button disabled={disabled} onClick={() => folderInput.current?.click()}>
            {t.folder}
          </Button>
        )}
      </div>
      <input ref={fileInput} type="file" hidden accept={acceptOf(accept)} {...{ multiple, onChange }} />
      {folders && <input ref={folderInput} type="file" hidden {...{ webkitdirectory: true, onChange }} />}
      <ErrorNotice error={task.error.value} />
    </div>
  );
}
