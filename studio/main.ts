// The studio's entry point.

import './ui/theme.css';
import { startDigits } from './digits/screen.js';

await startDigits();
