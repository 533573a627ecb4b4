// The ways to take the playground away: its link, its model, and code that runs the model.

import { useSignal } from '@preact/signals';
import { exportOnnx, type Model } from 'homegrad';
import type { JSX } from 'preact';

import { Button, Card, download, ErrorNotice, useTask } from '../../ui/index.js';
import type { Player } from './player.js';
import { MODEL_FILE, snippetOf } from './snippet.js';
import { t } from './texts.js';

export function Export({ player }: { player: Player }): JSX.Element {
  const [task, copied] = [useTask(), useSignal<unknown>()];
  const setup = player.setup.value;
  const save = (name: string, make: (model: Model) => Promise<Uint8Array> | string) => () =>
    void task.run(async () => player.run && download(name, (await make(player.run.model)) as BlobPart));
  const copy = async (): Promise<void> => {
    await navigator.clipboard.writeText(location.href);
    copied.value = setup;
  };
  const disabled = !player.hasModel.value;
  return (
    <Card class="play-later" title={t.takeAway}>
      <div class="row">
        <Button onClick={() => void task.run(copy)}>{copied.value === setup ? t.copied : t.copyLink}</Button>
        <Button disabled={disabled} onClick={save(MODEL_FILE, (model) => model.save())}>
          {t.modelFile}
        </Button>
        <Button disabled={disabled} onClick={save('playground.onnx', (model) => exportOnnx(model))}>
          ONNX
        </Button>
        <Button disabled={disabled} onClick={save('playground.mjs', () => snippetOf(setup))}>
          {t.code}
        </Button>
      </div>
      <p class="note">{t.linkNote}</p>
      <ErrorNotice error={task.error.value} />
    </Card>
  );
}
