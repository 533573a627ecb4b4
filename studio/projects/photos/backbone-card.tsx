// Chooses between a small network from scratch and a pretrained one, which is fetched only at the user's word.

import { type BackboneOptions, loadBackbone, readPhotos } from 'homegrad/data';
import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';

import { checksumOf, newCanvas } from '../../camera/copies.js';
import { TaskStatus } from '../../camera/parts.js';
import { acceptOf, Button, Card, useTask } from '../../ui/index.js';
import type { PhotoStore } from './photo-store.js';
import { t } from './texts.js';

interface Props {
  photoStore: PhotoStore;
  disabled: boolean;
  /** Called just before the network changes. */
  onSwitch: () => void;
}

export function BackboneCard({ photoStore, disabled, onSwitch }: Props): JSX.Element {
  const [task, input] = [useTask(), useRef<HTMLInputElement>(null)];
  const { backbone: name } = photoStore.state;

  const load = (options: BackboneOptions): void =>
    void task.run(async (work) => {
      const found = await loadBackbone({ ...options, ...work });
      // In memory, so that it outlives the user's file. One trial shows whether every tensor fits.
      const backbone = { ...found, weights: new Blob([await found.weights.arrayBuffer()]) };
      await readPhotos({ image: newCanvas(1, 1).canvas, label: 'trial' }, { backbone, signal: work.signal });
      // Named by its contents, so that going back to it leaves a model up to date.
      const weights = `backbone-${await checksumOf(backbone.weights)}`;
      await photoStore.project.putFile(weights, backbone.weights);
      onSwitch();
      photoStore.change(() => t.steps.pretrained, { backbone: backbone.name, weights });
    });
  const drop = (): void => {
    onSwitch();
    photoStore.change(() => t.steps.scratch, { backbone: null, weights: undefined });
  };
  const onChange = ({ currentTarget }: { currentTarget: HTMLInputElement }): void => {
    const file = currentTarget.files?.item(0);
    currentTarget.value = '';
    if (file) load({ file });
  };

  const off = disabled || task.busy.value;
  return (
    <Card>
      <div class="grid">
        <div>
          <h2>{name ? t.pretrained(name) : t.scratch}</h2>
          <p class="note">{name ? t.pretrainedHint : t.scratchHint}</p>
        </div>
        <div class="photos-backbone">
          {name ? (
            <Button small disabled={off} onClick={drop}>
              {t.useScratch}
            </Button>
          ) : (
            <>
              <div class="row">
                <Button small disabled={off} onClick={() => load({})}>
                  {t.download('10 MB')}
                </Button>
                <Button small disabled={off} onClick={() => input.current?.click()}>
                  {t.fromFile}
                </Button>
              </div>
              <p class="note">{t.source}</p>
            </>
          )}
          <input ref={input} type="file" hidden accept={acceptOf('.safetensors')} onChange={onChange} />
        </div>
      </div>
      <TaskStatus task={task} label={t.loading} />
    </Card>
  );
}
