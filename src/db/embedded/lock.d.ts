// Pinned to 1.5.1, which has no types of its own: 1.6.0 crashes Node 20 as it loads.
declare module "fs-native-extensions" {
  /** An exclusive lock on the whole file. False when someone else holds one. */
  export function tryLock(fd: number): boolean;
}
