// The federations whose files are kept in samples/, from each release that stored another preprocessing.

const wave = (i, speed) => Math.round(1000 * Math.sin(i * speed)) / 100;

const sales = (site, count = 60) =>
  Array.from({ length: count }, (_, i) => {
    const [area, town] = [80 + 3 * wave(i + 100 * site, 1.3), ['Ås', 'Bergen'][i % 2]];
    return { area, town, sold: `202${i % 3}-0${1 + (i % 9)}-1${i % 7}`, price: 3 * area + 40 * (i % 2) + 0.5 };
  });

function arrays(site, count = 60) {
  const x = Float32Array.from({ length: 2 * count }, (_, i) => 50 + wave(i + 200 * site, 0.7));
  const y = Float32Array.from({ length: count }, (_, i) => 2 * x[2 * i] - x[2 * i + 1]);
  return { x: { shape: [count, 2], data: x }, y: { shape: [count], data: y } };
}

const taskOf = (data, input) => ({
  title: 'Stored',
  data,
  spec: { input, layers: [{ type: 'dense', units: 1 }], loss: 'mse' },
  rounds: 12,
  quorum: 2,
  secure: false,
});

/** The last of the `probes` is far outside what the sites have. */
export const STORED_CASES = {
  table: {
    task: taskOf({ kind: 'table', target: 'price' }, [1]),
    sites: [sales(0), sales(1)],
    probes: [...sales(2, 2), { area: 9000, town: 'Ås', sold: '2021-01-11' }],
  },
  arrays: {
    task: taskOf({ kind: 'arrays' }, [2]),
    sites: [arrays(0), arrays(1)],
    probes: { shape: [3, 2], data: Float32Array.of(50, 52, 44, 58, 90_000, 50) },
  },
};
