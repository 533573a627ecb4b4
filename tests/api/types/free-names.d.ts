// The names that a fragment in the docs may use without declaring them.

import type { writeFile as write } from 'node:fs/promises';

import type * as homegrad from 'homegrad';
import type * as data from 'homegrad/data';
import type * as federation from 'homegrad/federation';
import type { StoredBudget } from 'homegrad/privacy';
import type * as onnxRuntime from 'onnxruntime-web';

declare global {
  const { createModel, defineLayer, defineLoss, exportOnnx, importPyTorch, loadModel }: typeof homegrad;
  const { predict, preparePhotos, prepareTable, readImage, readPhotos, readTable, tableSchema, train }: typeof data;
  const { openInvitation }: typeof federation;
  const ort: typeof onnxRuntime;
  const writeFile: typeof write;

  const spec: homegrad.ModelSpec, options: homegrad.FitOptions, model: homegrad.Model;
  const x: homegrad.Tensor, y: homegrad.Tensor, sampleWeights: homegrad.Tensor, lengths: homegrad.Tensor;
  const data: homegrad.Dataset, newData: homegrad.Dataset, heldOut: homegrad.Dataset;
  const example: homegrad.Dataset, mistake: homegrad.Dataset;
  const n: number, pixels: Uint8Array, labels: Int32Array, shardUrls: string[];
  function loadShard(url: string): Promise<homegrad.Dataset>;
  function draw(progress: homegrad.Progress, weights: Record<string, homegrad.Tensor>): void;

  const file: File, newFile: File, labelledFile: File, north: File, south: File, east: File, holdout: File;
  const input: HTMLInputElement, video: HTMLVideoElement;
  const table: data.Table, rows: { time: string; x: number }[], backbone: data.Backbone, set: data.PhotoSet;
  const session: onnxRuntime.InferenceSession, budget: StoredBudget;
  const link: string, organiserLink: string, invitation: federation.Invitation, site: federation.Site;
}
