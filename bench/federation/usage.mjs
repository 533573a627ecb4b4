// Loaded into the coordinator's process, whose peak memory and processor time it prints at the end.

process.once('exit', () => {
  const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
  console.log(
    JSON.stringify({ peakMegabytes: (1024 * maxRSS) / 1e6, cpuSeconds: (userCPUTime + systemCPUTime) / 1e6 }),
  );
});
