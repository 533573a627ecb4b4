// Lets modules import style sheets, which the build gathers into main.css.

declare module '*.css';
