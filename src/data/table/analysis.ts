export { isTable } from '../dataset.js';
