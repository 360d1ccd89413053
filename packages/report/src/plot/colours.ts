// Okabe and Ito's colours, which stay distinct under colour blindness.
export const PALETTE = ['#0072b2', '#e69f00', '#009e73', '#cc79a7', '#56b4e9', '#d55e00', '#f0e442', '#332288'];
export const GREY = '#aab2bd';
export const INK = '#1c2430';
export const MUTED = '#566070';
export const GRID = '#e2e6ec';
