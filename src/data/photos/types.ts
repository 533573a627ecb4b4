// The public types of learning from photos. What the library gives is plain data, which can be stored or posted.

import type { SkippedFile } from '../../base/types/predictions.js';
import type { ModelOptions } from '../../index.js';
import type { DeclaredLabels } from '../declared-types.js';
import type { FileCollection, ListedFile, NamedFile } from '../image/files.js';
import type { ImageSource, ResizeRule, Thumbnail } from '../image/types.js';
import type { DataWarning, SplitChoice, WorkOptions } from '../problem.js';
import type { ClassScore } from '../score/types.js';
import type { FileSource } from '../../base/source.js';

export type { PhotoPrediction, PhotoPredictions, SkippedFile } from '../../base/types/predictions.js';

/** The pretrained networks, by their names on Hugging Face. */
export type BackboneName =
  'timm/mobilenetv3_small_100.lamb_in1k' | 'timm/mobilenetv3_large_100.ra_in1k' | 'timm/resnet18.a1_in1k';

/** What `loadBackbone` gives. */
export interface Backbone {
  /** Of weights from a file, the name of the published network that has their architecture. */
  name: BackboneName;
  /** A PyTorch state dict, as safetensors. */
  weights: Blob;
}

/** Options of `loadBackbone`. Progress is in bytes. @checked */
export interface BackboneOptions extends WorkOptions {
  /** The published network. Default: `'timm/mobilenetv3_small_100.lamb_in1k'`. */
  name?: BackboneName;
  /** Weights of one of the same architectures, in place of `name`. Nothing is fetched. */
  file?: FileSource;
  /** The hub, or a mirror of it. Default: `HF_ENDPOINT` in Node, and otherwise `https://huggingface.co`. */
  hub?: string;
  /** False rejects with `storageUnavailable` unless the cache has the weights. Default: true. */
  download?: boolean;
}

/** An image with its class, such as a frame from a camera. */
export interface LabelledImage {
  image: ImageSource;
  label: string;
  name?: string;
  /** Photos that share one, such as the frames of a burst, are held out together or not at all. */
  group?: string;
}

/** Files in a folder for each class, or images with their labels. Prediction needs neither. */
export type PhotoInput =
  FileCollection | ImageSource | LabelledImage | Iterable<ImageSource | NamedFile | ListedFile | LabelledImage>;

/** What is known of a photo before it is read. */
export interface ListedPhoto {
  /** Its path, or the name that it was given. */
  name: string;
  label: string;
  group?: string;
  /** Whether it is for scoring alone, as those in a folder `test` or `val` are. False in a folder `train`. */
  heldOut?: boolean;
}

/** What is kept of one photo. Change `label`, `group` or `heldOut` at will. */
export interface Photo extends ListedPhoto {
  /** Of the upright original. */
  width: number;
  height: number;
  /** What the model sees, at 48 by 48. */
  thumbnail: Thumbnail;
  /** The backbone's output, if there is one. */
  features?: Float32Array;
  /** The resized RGB pixels, if they were kept. */
  pixels?: Uint8Array;
}

/** What `readPhotos` gives. */
export interface PhotoSet {
  version: 1;
  resize: ResizeRule;
  backbone?: Backbone;
  photos: Photo[];
  /** From the latest call. */
  skipped: SkippedFile[];
}

/** What `inspectPhotos` gives. */
export interface PhotoSummary {
  examples: number;
  /** In the order of a model's labels. */
  classes: { label: string; count: number }[];
  /** How many of the examples are marked `heldOut`. */
  heldOut: number;
  warnings: DataWarning[];
}

/** Options of `listPhotos`, and of `evaluate` for a model of photos. @checked */
export interface ListPhotosOptions extends WorkOptions {
  /** The column of classes in a table of labels among the photos. Default: the one that looks like it. */
  target?: string;
}

/** Where the backbone runs. */
export type BackboneDevice = Pick<ModelOptions, 'backend' | 'threads' | 'worker'>;

/** Options of `readPhotos`. Progress is in files. @checked */
export interface ReadPhotosOptions extends ListPhotosOptions {
  /** Without one, a small network will be trained from scratch. @opaque */
  backbone?: Backbone;
  /**
   * The side of the square that the model sees, from 16 to 512. Default: 224 with a backbone, and otherwise 64.
   * @integer [16, 512]
   */
  size?: number;
  /** How a photo is made square. Default: `'cover'`. */
  fit?: ResizeRule['fit'];
  /** An earlier set, whose photos, backbone and resize rule the new set starts with. It is not changed. @opaque */
  addTo?: PhotoSet;
  /** Whether to keep pixels beside features, as fine-tuning needs. Default: while all take at most 160 MiB. */
  keepPixels?: boolean;
  /** Where the backbone runs. */
  device?: BackboneDevice;
}

/** Options of `preparePhotos`. @checked */
export interface PreparePhotosOptions extends WorkOptions {
  /**
   * The share to hold out for scoring. Default: the photos marked `heldOut`, and 0.2 of each class that has none.
   * @range [0, 1)
   */
  test?: number;
  /** Fixes the split. Default: 0. @integer [0,) */
  seed?: number;
  /** How many of the backbone's top blocks train too. Default: 0. @integer [0,) */
  fineTune?: number;
  /** The classes. Nothing that the model keeps is then fitted to the photos, as private training needs. @opaque */
  labels?: DeclaredLabels;
  /** Where the backbone runs. */
  device?: BackboneDevice;
}

/** A score on photos. Its linear baseline sees them at 12 by 12 pixels. */
export interface PhotoReport extends ClassScore, Partial<SplitChoice> {
  /** False if no photo was held out, so that the score is of those that the model has learned. */
  heldOut: boolean;
  /** For each example, its name. */
  names: string[];
  /** For each example, its position in the set's `photos`, or among those that `evaluate` scored. */
  positions: Int32Array;
  skipped: SkippedFile[];
}
