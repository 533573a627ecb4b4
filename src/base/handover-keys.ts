// The methods by which a page's copy of a model and the worker's hand their state over. They are under symbols, since they
// are no part of the public Model. A call to the worker names one by its key.

export const EXPORT_STATE = Symbol.for('exportState');
export const IMPORT_STATE = Symbol.for('importState');
