// The wasm modules, and the tables of commands that each holds. They are cut so that a page fetches little that it does
// not use. Every instance of a module is a WebAssembly memory, with a State of its own for each type of state.
#pragma once

#include "abi/host.h"

namespace hg::abi {

// In training/.
Commands modelCommands();
Commands stateCommands();
Commands jobCommands();
Commands dataCommands();
Commands speedCommands();
Commands selfTestCommands();
// In tools/.
Commands diagnosticsCommands();
Commands exchangeCommands();
// In tables/.
Commands fileCommands();
Commands readingCommands();
// In data/.
Commands arrayCommands();
Commands idxPairCommands();
Commands imageCommands();
Commands listingCommands();
Commands keypointCommands();
// In pipeline/.
Commands datasetCommands();
Commands declarationCommands();
Commands splitCommands();
Commands scoreCommands();
Commands arrayPreparationCommands();
Commands encoderCommands();
Commands preparationCommands();
Commands learnCommands();
Commands channelCommands();
Commands surveyCommands();
// In series/.
Commands seriesCommands();
Commands anomalyCommands();
// In images/.
Commands layoutCommands();
Commands photoCommands();
Commands poseCommands();
// In sites/.
Commands siteCommands();
Commands agreementCommands();
// In report/.
Commands reportCommands();
// In federation/.
Commands accountantCommands();
Commands consentCommands();
Commands roundCommands();
Commands maskCommands();

/// All that it takes to train and predict. Each instance serves one model.
inline Module trainingModule() {
  return {jobCommands(), dataCommands(), stateCommands(), modelCommands(), speedCommands(), selfTestCommands()};
}
/// What needs the compiler or the layers, but is not needed to train: the doctor, ONNX export and PyTorch import.
inline Module toolsModule() { return {diagnosticsCommands(), exchangeCommands()}; }
/// Reads a table, and makes inputs of its rows.
inline Module tablesModule() { return {fileCommands(), readingCommands()}; }
/// The readers and pixels of arrays, images and keypoints.
inline Module dataModule() {
  return {arrayCommands(), idxPairCommands(), imageCommands(), listingCommands(), keypointCommands()};
}
/// What lies between reading and the model, for every kind of data: the task, the split, the transforms and the score.
inline Module pipelineModule() {
  return {
      datasetCommands(), declarationCommands(), splitCommands(), scoreCommands(),   arrayPreparationCommands(),
      encoderCommands(), preparationCommands(), learnCommands(), channelCommands(), surveyCommands(),
  };
}
/// Windows over a series, and anomaly scores.
inline Module seriesModule() { return {datasetCommands(), seriesCommands(), anomalyCommands()}; }
/// The layouts, splits, networks and scores of photos and keypoints.
inline Module imagesModule() { return {layoutCommands(), photoCommands(), poseCommands()}; }
/// What a federation's sites tell of their data, and what they agree on.
inline Module sitesModule() { return {siteCommands(), agreementCommands()}; }
/// Summaries and scores in words.
inline Module reportModule() { return {reportCommands()}; }
/// A federation's arithmetic, and the privacy accountant, which a site needs before it has a model.
inline Module federationModule() { return {accountantCommands(), consentCommands(), roundCommands(), maskCommands()}; }

}  // namespace hg::abi
