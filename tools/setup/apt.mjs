// Installs Debian packages.

/** @typedef {import('./system.mjs').System} System */

/** @param {System} system */
const hasApt = (system) => system.exists('/etc/debian_version') && system.which('apt-get') !== undefined;

/**
 * @param {System} system
 * @param {string[]} packages
 */
function missingPackages(system, packages) {
  const { output } = system.ask(['dpkg-query', '--show', '--showformat=${Package} ${db:Status-Status}\n', ...packages]);
  const lines = output.split('\n');
  return packages.filter((name) => !lines.includes(`${name} installed`));
}

/** The machines whose lists of packages this process has updated. */
const updated = new WeakSet();
/** @type {Promise<unknown>} */
let lastInstall = Promise.resolve();

/**
 * Installs whichever packages are missing, and tells whether all are there now. Calls take turns, as apt requires.
 * @param {System} system
 * @param {string[]} packages
 */
export function installPackages(system, packages) {
  const installed = lastInstall.then(() => install(system, packages));
  lastInstall = installed.catch(() => {});
  return installed;
}

/**
 * @param {System} system
 * @param {string[]} packages
 */
async function install(system, packages) {
  if (!hasApt(system)) return false;
  const missing = missingPackages(system, packages);
  if (missing.length === 0) return true;
  if (!system.isRoot && !system.which('sudo')) return false;
  const sudo = system.isRoot ? [] : ['sudo', ...(system.interactive ? [] : ['-n'])];
  const apt = [...sudo, 'env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-q', '-o', 'DPkg::Lock::Timeout=120'];
  // One unreachable source fails the update, though the lists that matter may be fine.
  if (!updated.has(system)) await system.run([...apt, 'update']);
  updated.add(system);
  return system.run([...apt, 'install', '--yes', '--no-install-recommends', ...missing]);
}

/**
 * The line of an error message that says how to install packages by hand, on a machine that has apt.
 * @param {System} system
 * @param {string[]} packages
 */
export function aptAdvice(system, packages) {
  return hasApt(system) ? [`run: sudo apt-get install ${missingPackages(system, packages).join(' ')}`] : [];
}
